cases += files('errors.c', 'reference.c', 'search.c')
