sources += files('pyramid.c', 'pyramid_gpu.c')
vectorised_bodies += files('pyramid_cpu.c')
kernels += files('pyramid.kernel')
