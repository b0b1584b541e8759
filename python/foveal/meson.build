search_path = ['-Wl,--enable-new-dtags']  # LD_LIBRARY_PATH still comes first.
foreach folder : nvidia_folders
  search_path += '-Wl,-rpath,$ORIGIN/..' / folder
endforeach

# Meson has extension_module(limited_api:) only from 1.3, so the stable ABI is spelled out.
shared_module(
  '_core',
  module_sources,
  name_prefix: '',
  name_suffix: 'abi3.so',
  c_args: '-DPy_LIMITED_API=0x030B0000',
  include_directories: module_headers,
  dependencies: [foveal_dep, plane_dep, xml_dep, python_dep.as_system()],
  # Our copy of the library stays ours, even beside a libfoveal.so of another version.
  link_args: ['-Wl,--exclude-libs,ALL', search_path],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: python.get_install_dir(subdir: 'foveal'),
)

package_files = [
  '__init__.py',
  '_core.pyi',
  '_detector.py',
  '_fuse.py',
  '_interop.py',
  '_matcher.py',
  '_planes.py',
  '_places.py',
  '_superres.py',
  '_superres_opencv.py',
  'py.typed',
]
python.install_sources(package_files, subdir: 'foveal')

# With these beside the extension, PYTHONPATH=BUILD/python imports the package.
foreach file : package_files
  configure_file(input: file, output: file, copy: true)
endforeach

subdir('_stubs')
subdir('cv')
subdir('distributed')
