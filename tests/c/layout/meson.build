cases += files('channels.c', 'pad.c', 'turn.c')
