mock_options = {'include_directories': [all_headers, test_headers], 'gnu_symbol_visibility': 'hidden'}
mocks = [
  shared_library('cuda', 'cuda.c', soversion: 1, kwargs: mock_options),
  shared_library('nvrtc-mock', 'nvrtc.c', kwargs: mock_options),
]
