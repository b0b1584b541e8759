// Farnebäck's stages, compiled for one instruction set.
#define STAGE_SOURCE fov_farneback_source
#include "tools/farneback/farneback.kernel"
