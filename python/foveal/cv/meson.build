package_files = [
  '__init__.py',
  '_borders.py',
  '_color.py',
  '_filter.py',
  '_flow.py',
  '_gemm.py',
  '_geometry.py',
  '_layout.py',
  '_match.py',
  '_pointwise.py',
]
python.install_sources(package_files, subdir: 'foveal/cv')
foreach file : package_files
  configure_file(input: file, output: file, copy: true)
endforeach
