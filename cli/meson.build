if not has_ffmpeg
  subdir_done()
endif

# Without the library this is pip's build, and the command goes into an environment's bin.
search_path = ['-Wl,--enable-new-dtags']
if not get_option('library')
  python_version = import('python').find_installation().language_version()
  foreach folder : nvidia_folders
    search_path += '-Wl,-rpath,$ORIGIN/../lib/python@0@/site-packages'.format(python_version) / folder
  endforeach
endif

foveal_command = executable(
  'foveal',
  files(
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
    'detect.c',
    'detect/drawing.c',
    'detect/inputs.c',
    'detect/job.c',
    'detect/paint.c',
    'detect/report.c',
    'devices.c',
    'eval.c',
    'eval/curve.c',
    'eval/images.c',
    'eval/plot.c',
    'main.c',
    'options.c',
    'progress.c',
    'superres.c',
    'superres/compare.c',
    'superres/frames.c',
    'superres/job.c',
    'superres/opencv.c',
    'train.c',
    'train/job.c',
    'train/labels.c',
  ),
  dependencies: io_dep,
  link_args: search_path,
  install: true,
)
