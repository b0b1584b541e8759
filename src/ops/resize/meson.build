sources += files('axis.c', 'pieces.c', 'resize.c', 'resize_gpu.c')
per_isa_sources += files('resize_cpu.c')
kernels += files('resize.kernel')
