sources += files(
  'flow/estimator.c',
  'flow/flow.c',
  'stage/stage.c',
  'superres/camera.c',
  'superres/deep.c',
  'superres/descent.c',
  'superres/restorer.c',
  'superres/settings.c',
  'superres/shot.c',
  'superres/subject.c',
  'superres/superres.c',
  'superres/surveyor.c',
)
per_isa_sources += files(
  'flow/stages_cpu.c',
  'stage/schedule_cpu.c',
  'superres/stages_cpu.c',
  'superres/step_cpu.c',
)
kernels += files(
  'flow/flow.kernel',
  'stage/clear.kernel',
  'superres/exposure.kernel',
  'superres/frames.kernel',
  'superres/motion.kernel',
  'superres/solver.kernel',
  'superres/stencil.kernel',
  'superres/step.kernel',
  'superres/survey.kernel',
)

subdir('btv')
subdir('cascade')
subdir('farneback')
subdir('match')
subdir('preprocess')
