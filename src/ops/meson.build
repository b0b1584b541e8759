sources += files('border.c')

subdir('color')
subdir('filter')
subdir('gemm')
subdir('integral')
subdir('layout')
subdir('resize')
subdir('warp')
