// Frames of more than 8 bits. Motion is found in an 8-bit copy; the solver's luma, the colour and
// the result keep every bit.
#ifndef FOV_TOOLS_SUPERRES_DEEP_H
#define FOV_TOOLS_SUPERRES_DEEP_H

#include "tools/superres/settings.h"
#include "tools/superres/window.h"

typedef struct deep_frames {
    double white;  // 0 for frames of 8 bits, which leave the rest unused.
    fov_channel_order order;
    fov_image narrow;  // The latest frame in 8 bits.

    // Only for colour. Each channel is an image of its own.
    fov_image grey, ring, enlarged;
    plane difference;  // Of one channel from luma.
} deep_frames;

// Call before the runner opens its arena. Close even if it fails.
fov_status fov_deep_plan(deep_frames *deep, stage_runner *runner, const window *w,
                         const superres_settings *settings, fov_depth depth);
void fov_deep_close(deep_frames *deep);

// Fills `narrow`.
fov_status fov_deep_narrow(const deep_frames *deep, fov_queue *queue, const fov_image *frame);

// Puts the frame in the window's slot, over the luma of its narrow copy.
fov_status fov_deep_keep(const deep_frames *deep, stage_runner *runner, const window *w,
                         const fov_image *frame);

// Writes the window's estimate out, and spoils the planes on the canvas.
fov_status fov_deep_write(const deep_frames *deep, stage_runner *runner, const window *w,
                          const fov_image *dst);

#endif
