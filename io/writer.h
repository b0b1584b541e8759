// Writes a video, picture sequence, picture or Y4M pipe, on a thread of its own.
// Except on a pipe, nothing shows until it is published.
#ifndef FOV_IO_WRITER_H
#define FOV_IO_WRITER_H

#include "io/encoder.h"

typedef struct io_writer io_writer;

typedef struct io_writer_params {
    const AVCodec *codec;  // NULL for the container's default.
    io_timing timing;
    bool replace;
    bool is_one_file;  // Even if the name looks like a sequence's.
    io_original original;
} io_writer_params;

// The extension picks the container. `path` must outlive the writer. Close it even if this fails.
bool io_writer_open(const char *path, const io_writer_params *params, io_writer **writer);

// Discards an output that is not published, and clears the handle, which may be NULL.
void io_writer_close(io_writer **writer);

// Whether the output is a picture, which takes exactly one frame.
bool io_writer_is_picture(const io_writer *writer);

// The pixel format in which the file would store such a frame.
enum AVPixelFormat io_writer_stored_format(const io_writer *writer, enum AVPixelFormat format,
                                           int width, int height);

// Queues a reference to a frame in a working format, whose pixels must not change afterwards.
bool io_writer_put(io_writer *writer, const AVFrame *frame);

// Two steps, so that a command can complete all of its outputs before it publishes any.
bool io_writer_finish(io_writer *writer);
bool io_writer_publish(io_writer *writer);

#endif
