// The decoded frames of one input: a video, or a list of pictures that count as one.
#ifndef FOV_IO_CLIP_H
#define FOV_IO_CLIP_H

#include "io/decoder.h"
#include "io/folder.h"

typedef struct io_clip {
    const io_sources *pictures;  // NULL for a video.
    const char *path;            // Of the video, or of the latest picture.
    io_decoder *decoder;
    io_timing timing;
    int64_t position;  // The number of the next frame.
} io_clip;

// `pictures` may be NULL, and is read in place of `path`. Both must outlive the clip.
// Close it even if this fails.
bool io_clip_open(const char *path, const io_sources *pictures, io_clip *clip);
void io_clip_close(io_clip *clip);

// These two are as the decoder's.
bool io_clip_seek(io_clip *clip, const io_index *index, int64_t frame);
bool io_clip_next(io_clip *clip, AVFrame **frame);

// The exact number of frames, which takes decoding them unless the index is whole. 0 for a pipe.
bool io_clip_length(const char *path, const io_sources *pictures, const io_index *index,
                    int64_t *frames);

#endif
