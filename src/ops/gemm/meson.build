sources += files('blas.c', 'gemm.c', 'gemm_gpu.c')
per_isa_sources += files('gemm_cpu.c')
kernels += files('gemm.kernel')
