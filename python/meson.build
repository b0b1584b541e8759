python = import('python').find_installation(pure: false, required: get_option('python'))
if not python.found()
  subdir_done()
endif
python_dep = python.dependency(version: '>= 3.11', required: get_option('python'))
# Meson 1.0 finds the dependency even without its headers, and would cache a failed has_header.
has_headers = python_dep.found() and import('fs').exists(python.get_path('include') / 'Python.h')
if not has_headers
  assert(not get_option('python').enabled(), 'Python.h is missing; install python3-dev')
  subdir_done()
endif

module_headers = include_directories('src')
module_sources = files(
  'src/arguments.c',
  'src/blocks.c',
  'src/call.c',
  'src/errors.c',
  'src/export.c',
  'src/foreign.c',
  'src/image.c',
  'src/layout.c',
  'src/matrix.c',
  'src/module.c',
  'src/ndarray.c',
  'src/operand.c',
  'src/planes.c',
  'src/queues.c',
  'src/recipe.c',
  'src/report.c',
  'src/step.c',
  'src/term.c',
  'src/trace.c',
  'src/traced.c',
  'src/streams.c',
)

subdir('src/bindings')
subdir('foveal')
