project(
  'foveal',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  # The same bits everywhere: a multiply and an add fuse only where the source says fma.
  '-ffp-contract=off',
  # These change no result, and let loops with sqrt, rint and comparisons vectorise.
  '-fno-math-errno',
  '-fno-trapping-math',
  '-Wshadow',
  '-Wvla',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  language: 'c',
)

# Where pip puts NVRTC and cuBLAS, for CUDA 13 and for 12. What pip installs of ours searches them.
nvidia_folders = ['nvidia/cu13/lib', 'nvidia/cuda_nvrtc/lib', 'nvidia/cublas/lib']

subdir('src')
subdir('io')
subdir('cli')
subdir('python')
subdir('packaging')
if get_option('tests')
  subdir('tests')
  subdir('bench')
endif
