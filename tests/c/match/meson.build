cases += files('bound.c', 'errors.c', 'reference.c', 'search.c')
