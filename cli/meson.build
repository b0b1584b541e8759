if not has_ffmpeg
  subdir_done()
endif

foveal_command = executable(
  'foveal',
  files(
    'bicubic.c',
    'compare.c',
    'devices.c',
    'main.c',
    'options.c',
    'progress.c',
    'superres.c',
    'superres_job.c',
  ),
  dependencies: io_dep,
  install: true,
)
