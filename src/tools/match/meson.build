sources += files('match.c', 'metric.c', 'search.c', 'search_gpu.c')
per_isa_sources += files('search_cpu.c')
kernels += files('match_codes.kernel', 'match_lists.kernel', 'match_screen.kernel')
