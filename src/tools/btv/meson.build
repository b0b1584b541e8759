sources += files('clip.c', 'options.c', 'solver.c', 'steps.c')
per_isa_sources += files('stages_cpu.c', 'steps_cpu.c')
kernels += files('btv.kernel', 'btv_steps.kernel')
