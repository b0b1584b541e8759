if not has_ffmpeg
  subdir_done()
endif

foveal_command = executable(
  'foveal',
  files(
    'bicubic.c',
    'calc.c',
    'calc/compile.c',
    'calc/functions.c',
    'calc/inputs.c',
    'calc/job.c',
    'calc/names.c',
    'calc/output.c',
    'calc/parse.c',
    'calc/report.c',
    'calc/terms.c',
    'compare.c',
    'devices.c',
    'main.c',
    'options.c',
    'progress.c',
    'superres.c',
    'superres_job.c',
    'train.c',
    'train/job.c',
    'train/labels.c',
  ),
  dependencies: io_dep,
  install: true,
)
