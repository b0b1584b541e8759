// Frames as arithmetic wants them: grey or RGB, perhaps with alpha, at the file's own precision.
// Channels are numbered grey or red, green, blue, and then alpha.
#ifndef FOV_IO_PICTURE_H
#define FOV_IO_PICTURE_H

#include "io/frame.h"

#include <stdbool.h>

typedef struct io_picture_kind {
    fov_depth depth;  // u8, u16 or f32.
    int colours;      // 1 or 3.
    bool alpha;
} io_picture_kind;

// The kind that loses least of any pixel format. 9 to 15 bits become 16.
io_picture_kind io_picture_kind_of(enum AVPixelFormat format);

// FFmpeg has no format for float grey with alpha, so that gives RGBA.
enum AVPixelFormat io_picture_format(io_picture_kind kind);

// The value of white, and of opaque.
double io_picture_white(fov_depth depth);

// The rest take frames in such a format, and host images of the frame's size and depth.

// A view of the frame, if it holds this many channels, interleaved, and nothing else.
bool io_picture_view(const AVFrame *frame, int channels, fov_image *view);

// Copy `count` channels from `first` on. A src with one channel fills them all.
void io_picture_get(const AVFrame *frame, int first, int count, const fov_image *dst);
void io_picture_set(AVFrame *frame, int first, int count, const fov_image *src);

#endif
