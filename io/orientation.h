// The turn or flip that a player is told to apply, as phones and cameras record it.
// It travels as each frame's display matrix.
#ifndef FOV_IO_ORIENTATION_H
#define FOV_IO_ORIENTATION_H

#include <libavutil/frame.h>

#include <stdbool.h>

// Only for a frame that has no orientation of its own. 0 is none.
bool io_orientation_from_exif(int orientation, AVFrame *frame);

typedef struct io_region {
    int x, y, width, height;
} io_region;

// All of the frame as a player shows it, and where a part of that lies in the frame's own pixels.
io_region io_region_shown(const AVFrame *frame);
io_region io_region_stored(const AVFrame *frame, io_region shown);

// A new frame, in a working format like the given one, that looks right with no display matrix.
// Angles are rounded to quarter turns. NULL on failure.
AVFrame *io_turn_upright(const AVFrame *frame);

#endif
