sources += files('color.c', 'color_gpu.c', 'formats.c', 'plan.c', 'tables.c', 'video.c')
per_isa_sources += files('color_cpu.c', 'video_cpu.c')
kernels += files('color.kernel', 'video.kernel')
