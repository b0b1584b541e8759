sources += files('fit.c', 'preprocess.c')
