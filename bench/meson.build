executable('copy-rate', 'copy_rate.c', dependencies: foveal_dep)
