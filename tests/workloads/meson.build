workloads_dep = declare_dependency(
  link_with: static_library(
    'workloads',
    files('operations.c', 'tools.c', 'workbench.c'),
    include_directories: [public_headers, test_headers],
  ),
  include_directories: test_headers,
  dependencies: foveal_dep,
)
