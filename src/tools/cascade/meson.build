sources += files('format.c', 'model.c')

sources += custom_target(
  'people-model',
  input: '../../../models/people.fovc',
  output: 'people_model.c',
  command: [
    import('python').find_installation(),
    files('../../../scripts/embed_bytes.py'),
    'fov_people_model',
    '@INPUT@',
    '@OUTPUT@',
  ],
)
