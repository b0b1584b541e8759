// A rectangle of a frame.
#ifndef FOV_IO_CROP_H
#define FOV_IO_CROP_H

#include "io/orientation.h"

// A new frame with the tags of this one, which is in a working format. The region is counted as a
// player shows the frame. NULL on failure, and if it does not lie inside; `name` is for that.
AVFrame *io_crop(const AVFrame *frame, io_region shown, const char *name);

#endif
