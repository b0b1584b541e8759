// Changing a frame's pixel format.
#ifndef FOV_IO_CONVERT_H
#define FOV_IO_CONVERT_H

#include <libavutil/frame.h>

#include <stdbool.h>

// What the numbers in a frame mean.
typedef struct io_pixels {
    enum AVPixelFormat format;
    enum AVColorRange range;
    enum AVColorSpace matrix;
} io_pixels;

// Keeps swscale's tables from one frame to the next, which must be of the same size. Start at zero.
typedef struct io_converter {
    struct SwsContext *scaler;
    io_pixels from, to;
    bool is_quick;  // Repeats chroma as players and cv2.VideoCapture do. Set it before any frame.
} io_converter;

// The frame's own range and matrix where `format` has its colour model, else the usual ones.
io_pixels io_pixels_for(const AVFrame *frame, enum AVPixelFormat format);

// A new frame, which shares the pixels if they need no change. NULL on failure.
AVFrame *io_convert(io_converter *converter, const AVFrame *frame, io_pixels to);

void io_converter_release(io_converter *converter);

#endif
