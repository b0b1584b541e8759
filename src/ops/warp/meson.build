sources += files('lanczos_table.c', 'matrix.c', 'plan.c', 'tile.c', 'warp.c', 'warp_gpu.c')
per_isa_sources += files('maps_cpu.c', 'sample_cpu.c', 'sample_f64_cpu.c', 'warp_cpu.c')
kernels += files('maps.kernel', 'tile.kernel', 'warp.kernel')
