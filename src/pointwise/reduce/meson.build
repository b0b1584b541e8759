sources += files(
  'histogram.c',
  'launch.c',
  'levels.c',
  'normalize.c',
  'reduce.c',
  'schedule.c',
  'sink.c',
  'wide.c',
)
per_isa_sources += files('loops_cpu.c')
kernels += files('histogram.kernel', 'reduce.kernel')
