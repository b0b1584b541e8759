cases += files('farneback.c', 'preset.c', 'steps.c')
