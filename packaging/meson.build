# What `meson install` adds to the libraries and the command.

if get_option('library')
  foreach name : ['foveal-config.cmake', 'foveal-config-version.cmake']
    configure_file(
      input: name + '.in',
      output: name,
      configuration: {
        'VERSION': meson.project_version(),
        'LIBDIR': get_option('prefix') / get_option('libdir'),
        'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      },
      install_dir: get_option('libdir') / 'cmake/foveal',
      install_tag: 'devel',
    )
  endforeach
endif

# The command describes itself, so it has to run here.
if has_ffmpeg and not meson.is_cross_build()
  custom_target(
    'manual',
    input: [foveal_command, '../docs/devices.md'],
    output: ['foveal.1', 'foveal'],
    command: [import('python').find_installation(), files('manual.py'), '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: [get_option('mandir') / 'man1', get_option('datadir') / 'bash-completion/completions'],
    install_tag: ['man', 'doc'],
  )
endif
