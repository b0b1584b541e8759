sources += files('axis.c', 'pieces.c', 'plan.c', 'resize.c', 'resize_cpu.c', 'resize_gpu.c', 'rows.c')
per_isa_sources += files('rows_cpu.c')
kernels += files('halve.kernel', 'resize_alone.kernel', 'resize_tile.kernel')
