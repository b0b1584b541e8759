cases += files('gemm.c')
