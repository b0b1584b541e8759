cases += files('farneback.c')
