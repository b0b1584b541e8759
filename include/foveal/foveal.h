// All of Foveal.
//
// Above an operation, or for all at the top of their header, "Depths: A to B" gives its inputs and
// outputs, and "OpenCV:" its largest difference from OpenCV 5.0. "Close" is within 1 for integers
// and 1e-6 of the largest result for floats. docs/operations.md is made from these lines.
#ifndef FOVEAL_FOVEAL_H
#define FOVEAL_FOVEAL_H

#include <foveal/base.h>
#include <foveal/border.h>
#include <foveal/btv.h>
#include <foveal/buffer.h>
#include <foveal/cascade.h>
#include <foveal/color.h>
#include <foveal/detect.h>
#include <foveal/device.h>
#include <foveal/filter.h>
#include <foveal/flow.h>
#include <foveal/gemm.h>
#include <foveal/image.h>
#include <foveal/integral.h>
#include <foveal/interop.h>
#include <foveal/layout.h>
#include <foveal/match.h>
#include <foveal/pointwise.h>
#include <foveal/preprocess.h>
#include <foveal/program.h>
#include <foveal/pyramid.h>
#include <foveal/reduce.h>
#include <foveal/resize.h>
#include <foveal/superres.h>
#include <foveal/train.h>
#include <foveal/warp.h>

#endif
