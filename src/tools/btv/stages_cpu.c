// The solver's stages, compiled for one instruction set.
#define STAGE_SOURCE fov_btv_source
#include "simd/gather.h"
#include "tools/btv/btv.kernel"
