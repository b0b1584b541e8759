// The flow's stages, compiled for one instruction set.
#define STAGE_SOURCE fov_flow_source
#include "tools/flow/flow.kernel"
