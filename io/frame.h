// Frames, and their planes as Foveal images.
//
// Between reader and writer a frame is in a working format: grey, RGB, RGBA, or planar YUV with or
// without alpha, of 8 to 16 bits. It carries its own timestamp, aspect ratio, colour tags and
// orientation. The formats of picture.h serve too.
#ifndef FOV_IO_FRAME_H
#define FOV_IO_FRAME_H

#include "io/plane/plane.h"

#include <foveal/superres.h>

#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>

typedef enum io_colour_model {
    IO_GREY,
    IO_RGB,
    IO_YUV,
} io_colour_model;

io_colour_model io_colour_model_of(enum AVPixelFormat format);

int io_bits_of(enum AVPixelFormat format);

// The working format that loses least of a decoded frame.
enum AVPixelFormat io_working_format(const AVFrame *frame);

// The working format like this one, but with all planes of one size.
enum AVPixelFormat io_without_subsampling(enum AVPixelFormat format);

// A frame with new, uninitialised pixels and the tags of `like`. NULL on failure.
AVFrame *io_frame_create(const AVFrame *like, enum AVPixelFormat format, int width, int height);

// Another reference to the same pixels. NULL on failure.
AVFrame *io_frame_share(const AVFrame *frame);

// In the time base of its pts. 0 if unknown.
int64_t io_frame_duration(const AVFrame *frame);
void io_set_frame_duration(AVFrame *frame, int64_t duration);

// Plane 0 is the grey, RGB, RGBA or Y one. Its image has a channel for each byte of a pixel.
int io_plane_count(const AVFrame *frame);
io_plane io_frame_plane(const AVFrame *frame, int index);

// The same as an image of u8 or u16 samples, for a frame in a working format.
io_plane io_frame_samples(const AVFrame *frame, int index);

// Fills dst's planes from first_plane on by bicubic, on the resolver's grid. dst has src's working
// format and tags, at scale times its size.
bool io_frame_enlarge(const AVFrame *src, AVFrame *dst, int first_plane,
                      const fov_superres_params *params);

#endif
