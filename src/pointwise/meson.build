sources += files('convert.c', 'sum.c')
per_isa_sources += files('convert_cpu.c', 'sum_cpu.c')
kernels += files('convert.kernel', 'sum.kernel')
