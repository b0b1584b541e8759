sources += files('bands.c', 'launch.c', 'reshape.c')
per_isa_sources += files('planes_cpu.c')
kernels += files('reshape.kernel')
