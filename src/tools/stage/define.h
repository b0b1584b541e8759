// Stages: passes over planes that are written once and give the same bits on every device.
//
// Each macro below makes a stage of functions that take `const ARGS *` and a site. It becomes a
// kernel on a GPU and a loop over a row on the CPU. stage.h runs either.
//
//   MAP_STAGE(name, ARGS)     name_at works on LANES elements, starting at the site.
//   ITEM_STAGE(name, ARGS)    name_at works on one, in scalar code. On the CPU, a domain one item
//                             wide is a list of tasks for the threads.
//   GAUSSIAN_STAGE(name, ARGS, planes, sigma, radius)
//                             name_before gives `planes` vectors, which are blurred with their
//                             edges replicated and handed to name_after. Tiles overlap, so
//                             name_before stores nothing and reads nothing that name_after stores.
//   FILTER_STAGE(name, ARGS)  The same for one plane, with the caller's taps.
//
// Lanes may run past the domain's width, into the end of the row. Nothing may depend on them.
#ifndef FOV_TOOLS_STAGE_DEFINE_H
#define FOV_TOOLS_STAGE_DEFINE_H

#include "tools/stage/access.h"

#if ON_GPU
#include "tools/stage/define_gpu.h"
#else
#include "tools/stage/define_cpu.h"
#endif

#endif
