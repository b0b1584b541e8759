test_headers = include_directories('.')
subdir('mocks')
subdir('workloads')

harness = files(
  'harness/elements.c',
  'harness/errand.c',
  'harness/fake_device.c',
  'harness/images.c',
  'harness/launch_list.c',
  'harness/nvrtc_device.c',
  'harness/options.c',
  'harness/process.c',
  'harness/runner.c',
  'harness/scarcity.c',
  'harness/scene.c',
  'harness/targets.c',
  'harness/whole_writes.c',
)

cases = files(
  'c/buffers.c',
  'c/convert.c',
  'c/copy.c',
  'c/devices.c',
  'c/disk_cache.c',
  'c/elementary.c',
  'c/environment.c',
  'c/flow.c',
  'c/group.c',
  'c/levels.c',
  'c/limits.c',
  'c/params.c',
  'c/plan.c',
  'c/pointwise.c',
  'c/pointwise_cases.c',
  'c/program.c',
  'c/queues.c',
  'c/reduce.c',
  'c/resize.c',
  'c/streaming.c',
  'c/superres.c',
  'c/superres_shots.c',
  'c/tables.c',
  'c/threads.c',
  'c/views.c',
)

subdir('c/btv')
subdir('c/color')
subdir('c/detector')
subdir('c/filter')
subdir('c/gemm')
subdir('c/integral')
subdir('c/layout')
subdir('c/match')
subdir('c/preprocess')
subdir('c/process')
subdir('c/warp')

cases += custom_target(
  'test-kernels',
  input: 'c/group.kernel',
  output: 'test_kernels.c',
  depfile: 'test_kernels.d',
  command: [embed_kernels, meson.project_source_root() / 'src', '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
)

# For harness/scarcity.c.
wraps = []
foreach name : ['malloc', 'calloc', 'aligned_alloc', 'posix_memalign', 'realloc', 'free', 'asprintf',
                'open_memstream', 'pthread_create']
  wraps += '-Wl,--wrap=' + name
endforeach

foveal_tests = executable(
  'foveal-tests',
  harness,
  cases,
  dependencies: [workloads_dep, foveal_internal_dep],
  link_args: wraps,
  link_depends: [mocks, libfoveal.get_shared_lib()],  # Tests open them.
)
test('library', foveal_tests, timeout: 1800)
