sources = files(
  'core/base.c',
  'core/buffer.c',
  'core/check.c',
  'core/copy.c',
  'core/cpu.c',
  'core/device.c',
  'core/exit.c',
  'core/image.c',
  'core/isa.c',
  'core/machine.c',
  'core/queue.c',
  'core/runs.c',
  'core/streaming.c',
  'core/threads.c',
  'gpu/cuda.c',
  'gpu/cuda_interop.c',
  'gpu/disk_cache.c',
  'gpu/kernel.c',
  'gpu/library.c',
  'gpu/nvrtc.c',
  'gpu/nvrtc_record.c',
  'gpu/opencl.c',
  'gpu/plan.c',
  'gpu/tables.c',
)
per_isa_sources = []  # Compiled once for each instruction set.
vectorised_bodies = []  # The same, for scalar code with selects that the compiler vectorises.
kernels = []  # Embedded as text, and compiled at run time.

subdir('pointwise')
subdir('ops')
subdir('tools')

public_headers = include_directories('../include')
all_headers = [public_headers, include_directories('.')]

embed_kernels = [import('python').find_installation(), files('../scripts/embed_kernels.py')]
sources += custom_target(
  'kernels',
  input: kernels,
  output: 'kernels.c',
  depfile: 'kernels.d',
  command: [embed_kernels, meson.current_source_dir(), '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
)

isa_flags = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mf16c', '-mbmi2']
  avx512 = ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512']
  isa_flags += {'avx2': avx2, 'avx512': avx2 + avx512}
elif host_machine.cpu_family() == 'aarch64'
  isa_flags += {'neon': []}
endif

# These would copy work into both arms of a `?:`, and a vectorised loop pays for both.
keep_selects = cc.get_supported_arguments('-fno-thread-jumps', '-fno-tree-pre', '-fno-split-paths')

isa_libraries = []
foreach isa, flags : isa_flags
  args = flags + ['-DFOV_ISA_SUFFIX=' + isa, '-DFOV_FOR_' + isa.to_upper(), '-Wno-psabi']
  common = {'include_directories': all_headers, 'gnu_symbol_visibility': 'hidden'}
  isa_libraries += [
    static_library(isa, per_isa_sources, c_args: args, kwargs: common),
    static_library(isa + '-bodies', vectorised_bodies, c_args: args + keep_selects, kwargs: common),
  ]
endforeach

system_libraries = [dependency('threads'), dependency('dl'), cc.find_library('m')]
libfoveal = both_libraries(
  'foveal',
  sources,
  c_args: '-DFOV_VERSION="@0@"'.format(meson.project_version()),
  include_directories: all_headers,
  link_whole: isa_libraries,
  dependencies: system_libraries,
  link_args: '-Wl,-z,nodelete',  # The pool's threads outlive dlclose.
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: get_option('library'),
)

# The command and the Python module carry the library inside them, and see only its public face.
foveal_dep = declare_dependency(
  link_with: libfoveal.get_static_lib(),
  include_directories: public_headers,
  dependencies: system_libraries,
)
foveal_internal_dep = declare_dependency(dependencies: foveal_dep, include_directories: all_headers)

if get_option('library')
  install_subdir('../include/foveal', install_dir: get_option('includedir'))
  import('pkgconfig').generate(libfoveal, description: 'Computer vision on CPU, CUDA and OpenCL')
endif
