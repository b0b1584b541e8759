cases += files('integral.c')
