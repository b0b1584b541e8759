sources += files('farneback.c', 'levels.c', 'options.c')
per_isa_sources += files('stages_cpu.c')
kernels += files('farneback.kernel')
