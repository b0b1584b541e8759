sources += files('channels.c', 'layout.c', 'layout_gpu.c')
per_isa_sources += files('channels_cpu.c', 'flip_cpu.c', 'pad_cpu.c', 'transpose_cpu.c')
kernels += files(
  'channels.kernel',
  'flip.kernel',
  'mirror.kernel',
  'pad.kernel',
  'transpose.kernel',
  'wide.kernel',
)
