sources += files(
  'cells/planes_gpu.c',
  'cells/pyramid.c',
  'cells/taps.c',
  'detector.c',
  'format.c',
  'gpu/search.c',
  'hits.c',
  'model.c',
  'plan.c',
  'rects/rects.c',
  'train/boost.c',
  'train/samples.c',
  'train/trainer.c',
  'workers.c',
)
per_isa_sources += files('cells/channels_cpu.c', 'cells/scan_cpu.c', 'rects/rects_cpu.c')
kernels += files(
  'cells/cascade_cells.kernel',
  'gpu/cascade_scan.kernel',
  'gpu/cascade_suppress.kernel',
  'rects/cascade_rects.kernel',
)

sources += custom_target(
  'people-model',
  input: '../../../models/people.fovc',
  output: 'people_model.c',
  command: [
    import('python').find_installation(),
    files('../../../scripts/embed_bytes.py'),
    'fov_people_model',
    '@INPUT@',
    '@OUTPUT@',
  ],
)
