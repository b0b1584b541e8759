harness = files(
  'harness/elements.c',
  'harness/images.c',
  'harness/nvrtc_device.c',
  'harness/runner.c',
  'harness/targets.c',
)

cases = files(
  'c/convert.c',
  'c/resize.c',
  'c/sum.c',
)

foveal_tests = executable('foveal-tests', harness, cases, dependencies: foveal_internal_dep)
test('library', foveal_tests, timeout: 1800)
