executable('copy-rate', 'copy_rate.c', dependencies: foveal_dep)
executable('soak', 'soak.c', dependencies: [workloads_dep, foveal_internal_dep])
