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

package_files = {
  '': [
    '__init__.py',
    '_core.pyi',
    '_detector.py',
    '_fuse.py',
    '_interop.py',
    '_matcher.py',
    '_places.py',
    '_planes.py',
    '_superres.py',
    '_superres_opencv.py',
    'py.typed',
  ],
  '_stubs': [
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
  ],
  'cv': [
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
  ],
  'distributed': [
    '__init__.py',
    '_cluster.py',
    '_detect.py',
    '_files.py',
    '_pixels.py',
    '_ranges.py',
    '_reading.py',
    '_superres.py',
    '_writing.py',
  ],
}
package_paths = []
foreach folder, names : package_files
  paths = []
  foreach name : names
    paths += folder / name
  endforeach
  python.install_sources(paths, subdir: folder == '' ? 'foveal' : 'foveal' / folder)
  package_paths += paths
endforeach

# With copies beside the extension, PYTHONPATH=BUILD/python imports the package. A target's outputs
# cannot lie in folders, so one file stands for all.
custom_target(
  'python-package',
  output: '__init__.py',
  depend_files: package_paths,
  command: [
    'sh', '-c', 'cd "$1" && shift && cp --force --parents --target-directory "$@"', 'sh',
    meson.current_source_dir(), meson.current_build_dir(), package_paths,
  ],
  build_by_default: true,
)
