// Frames into a file.
#ifndef FOV_IO_ENCODER_H
#define FOV_IO_ENCODER_H

#include "io/codecs.h"
#include "io/timing.h"

typedef struct io_encoder io_encoder;

// The input of which the frames are an edition.
typedef struct io_original {
    const char *path;             // All but its video is copied. NULL for none.
    bool lacks_start, lacks_end;  // The frames are a part of it. Time then starts at the first.
} io_original;

typedef struct io_encoder_params {
    const char *name;  // As the user knows it.
    const char *path;  // Where it is written. Both must outlive the encoder.
    const AVOutputFormat *container;
    const AVCodec *codec;
    io_timing timing;
    io_original original;
} io_encoder_params;

// Close the encoder even if this fails.
bool io_encoder_open(const io_encoder_params *params, io_encoder **encoder);

// Clears the handle, which may be NULL.
void io_encoder_close(io_encoder **encoder);

// Frames are in a working format. The first fixes the stream's size, pixel format and tags.
bool io_encoder_put(io_encoder *encoder, const AVFrame *frame);

// Completes the file, which needs at least one frame.
bool io_encoder_finish(io_encoder *encoder);

#endif
