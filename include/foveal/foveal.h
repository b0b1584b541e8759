// All of Foveal.
#ifndef FOVEAL_FOVEAL_H
#define FOVEAL_FOVEAL_H

#include <foveal/base.h>
#include <foveal/buffer.h>
#include <foveal/device.h>
#include <foveal/flow.h>
#include <foveal/geometry.h>
#include <foveal/image.h>
#include <foveal/interop.h>
#include <foveal/pointwise.h>
#include <foveal/program.h>
#include <foveal/reduce.h>
#include <foveal/superres.h>

#endif
