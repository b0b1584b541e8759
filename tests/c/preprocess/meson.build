cases += files('preprocess.c', 'reshape.c')
