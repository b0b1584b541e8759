// The frames of a file, as its codec gives them.
#ifndef FOV_IO_DECODER_H
#define FOV_IO_DECODER_H

#include "io/index.h"
#include "io/timing.h"

#include <libavutil/frame.h>

#include <stdbool.h>

typedef struct io_decoder io_decoder;

// `path` must outlive the decoder. Close it even if this fails.
bool io_decoder_open(const char *path, io_decoder **decoder);

// Clears the handle, which may be NULL.
void io_decoder_close(io_decoder **decoder);

io_timing io_decoder_timing(const io_decoder *decoder);
bool io_decoder_is_picture(const io_decoder *decoder);

// Before the first frame only: makes this one the next, or goes to the end. Frames are numbered as
// if all had been decoded, which they are where the index has no safe place to begin at.
bool io_decoder_seek(io_decoder *decoder, const io_index *index, int64_t frame);

// The number of the next frame.
int64_t io_decoder_position(const io_decoder *decoder);

// The next frame, valid until the next call, or NULL at the end. Its pts counts from the start of
// the file. Fails if the file is damaged, truncated or has no frames.
bool io_decoder_next(io_decoder *decoder, AVFrame **frame);

#endif
