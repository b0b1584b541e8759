executable('copy-rate', 'copy_rate.c', dependencies: foveal_dep)
executable(
  'solver-floor',
  'solver_floor.c',
  c_args: meson.is_cross_build() ? [] : cc.get_supported_arguments('-march=native'),
  dependencies: foveal_internal_dep,
)
if cc.has_function('mallinfo2')
  executable('soak', 'soak.c', dependencies: [workloads_dep, foveal_internal_dep])
endif
