// The super-resolver's stages, compiled for one instruction set.
#define STAGE_SOURCE fov_exposure_source
#include "tools/superres/exposure.kernel"
#undef STAGE_SOURCE

#define STAGE_SOURCE fov_frames_source
#include "tools/superres/frames.kernel"
#undef STAGE_SOURCE

#define STAGE_SOURCE fov_motion_source
#include "tools/superres/motion.kernel"
#undef STAGE_SOURCE

#define STAGE_SOURCE fov_stencil_source
#include "tools/superres/stencil.kernel"
#undef STAGE_SOURCE

#define STAGE_SOURCE fov_survey_source
#include "tools/superres/survey.kernel"
#undef STAGE_SOURCE

#define STAGE_SOURCE fov_solver_source
#include "tools/superres/solver.kernel"
