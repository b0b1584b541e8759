cases += files('filter.c', 'hard_cases.c', 'pyramid.c')
