# The command and the module load OpenCV's models, so they need these; the core library does not.
needs_xml = has_ffmpeg or not get_option('python').disabled()
xml_libraries = [dependency('expat', required: needs_xml), dependency('zlib', required: needs_xml)]
if not (xml_libraries[0].found() and xml_libraries[1].found())
  subdir_done()
endif

xml_sources = files('cascade.c', 'document.c')
xml_options = {
  'include_directories': [public_headers, include_directories('../..')],
  'dependencies': xml_libraries + cc.find_library('m'),
  'gnu_symbol_visibility': 'hidden',
}
xml_static = static_library(
  'foveal-xml',
  xml_sources,
  install: get_option('library'),
  kwargs: xml_options,
)
xml_dep = declare_dependency(link_with: xml_static, dependencies: [foveal_dep, xml_libraries])

if get_option('library')
  xml_shared = shared_library(
    'foveal-xml',
    objects: xml_static.extract_objects(xml_sources),
    link_with: libfoveal.get_shared_lib(),
    version: meson.project_version(),
    install: true,
    install_rpath: '$ORIGIN',  # A program's own run path does not serve its libraries' needs.
    kwargs: xml_options,
  )
  import('pkgconfig').generate(
    xml_shared,
    description: 'Loads OpenCV\'s soft cascades into Foveal',
    requires: 'foveal',
    requires_private: ['expat', 'zlib'],
  )
endif
