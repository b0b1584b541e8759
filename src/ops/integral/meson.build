sources += files('integral.c', 'integral_gpu.c')
per_isa_sources += files('integral_cpu.c')
kernels += files('integral.kernel')
