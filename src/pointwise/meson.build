sources += files(
  'build.c',
  'program.c',
  'run.c',
  'single.c',
  'source.c',
  'store_gpu.c',
  'strip_plan.c',
  'strips.c',
  'table.c',
  'typing.c',
)
per_isa_sources += files('moves_cpu.c')
vectorised_bodies += files('operations_cpu.c')
kernels += files('store.kernel')

subdir('reduce')
subdir('reshape')
