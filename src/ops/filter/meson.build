sources += files(
  'filter.c',
  'filter_cpu.c',
  'filter_gpu.c',
  'linear.c',
  'narrow_cpu.c',
  'rank.c',
  'stages.c',
  'weights.c',
)
per_isa_sources += files('lines_cpu.c', 'loops_cpu.c')
kernels += files('small_filter.kernel', 'wide_filter.kernel')
