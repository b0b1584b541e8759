cases += files('detect.c', 'model.c', 'reference.c', 'train.c')

if is_variable('xml_dep')
  cases += files('published.c')
  foveal_internal_dep = declare_dependency(dependencies: [foveal_internal_dep, xml_dep])
endif
