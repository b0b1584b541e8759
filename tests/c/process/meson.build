cases += files(
  'callers.c',
  'drivers.c',
  'exit.c',
  'fork.c',
  'kernel_cache.c',
  'memory.c',
  'shortage.c',
  'support.c',
)
if is_variable('xml_dep')
  cases += files('model_files.c')
endif
