cases += files('cases.c', 'maps.c', 'properties.c')
