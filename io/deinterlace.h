// One whole frame from a frame's two fields, at the time of the first, by FFmpeg's bwdif.
#ifndef FOV_IO_DEINTERLACE_H
#define FOV_IO_DEINTERLACE_H

#include <libavutil/frame.h>

#include <stdbool.h>

bool io_is_interlaced(const AVFrame *frame);
void io_mark_interlaced(AVFrame *frame, bool top_first);

// A new frame, with this one's format and tags. NULL on failure. The neighbours are like it, or
// NULL at the ends of a clip. Nothing else enters, so a part of a clip gets the pixels of the
// whole.
AVFrame *io_deinterlace(const AVFrame *before, const AVFrame *frame, const AVFrame *after);

#endif
