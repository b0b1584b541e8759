sources += files('resize/axis.c', 'resize/pieces.c', 'resize/resize.c', 'resize/resize_gpu.c')
per_isa_sources += files('resize/resize_cpu.c')
kernels += files('resize/resize.kernel')
