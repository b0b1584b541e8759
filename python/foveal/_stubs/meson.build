package_files = [
  '__init__.pyi',
  'color.pyi',
  'detector.pyi',
  'filter.pyi',
  'flow.pyi',
  'gemm.pyi',
  'geometry.pyi',
  'kinds.pyi',
  'layout.pyi',
  'match.pyi',
  'pointwise.pyi',
  'preprocess.pyi',
]
python.install_sources(package_files, subdir: 'foveal/_stubs')
foreach file : package_files
  configure_file(input: file, output: file, copy: true)
endforeach
