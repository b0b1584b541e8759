package_files = [
  '__init__.py',
  '_cluster.py',
  '_detect.py',
  '_files.py',
  '_pixels.py',
  '_ranges.py',
  '_reading.py',
  '_superres.py',
  '_writing.py',
]
python.install_sources(package_files, subdir: 'foveal/distributed')
foreach file : package_files
  configure_file(input: file, output: file, copy: true)
endforeach
