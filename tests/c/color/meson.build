cases += files('pixels.c', 'reference.c', 'video.c')
