// What the CPU's schedules share.
#ifndef FOV_OPS_COLOR_STRIPS_CPU_H
#define FOV_OPS_COLOR_STRIPS_CPU_H

#include "simd/traffic.h"

enum {
    BLOCK = 64,  // Loops take whole blocks of pixels.
    WIDEST_PIXEL = 16,
    STRIP_PIXELS = 4 * BLOCK,  // That are converted, and then streamed out.
    LEAD = 3 << 10,  // For read_ahead: these loops compute for longer than plain arithmetic does.
};

#endif
