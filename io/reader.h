// Reads a video, picture sequence, picture or Y4M pipe, a frame or two ahead on a thread of its
// own.
#ifndef FOV_IO_READER_H
#define FOV_IO_READER_H

#include "io/folder.h"
#include "io/frame.h"
#include "io/index.h"
#include "io/orientation.h"
#include "io/timing.h"

typedef struct io_reader io_reader;

typedef struct io_reader_params {
    const io_sources *pictures;  // May be NULL. They are read as one clip, in place of the path.
    int64_t start, stop;         // The frames to read. A stop of 0 is the end.
    const io_index *index;       // Of the path. Needed for a start after 0.
    io_region crop;              // As a player shows the frames. All of them if its width is 0.
    bool deinterlace;            // Those frames that are marked as interlaced.
    bool as_pictures;            // Frames come upright and in the formats of picture.h.
} io_reader_params;

// `path`, the pictures and the index must outlive the reader. Close it even if this fails.
bool io_reader_open(const char *path, const io_reader_params *params, io_reader **reader);

// Clears the handle, which may be NULL.
void io_reader_close(io_reader **reader);

io_timing io_reader_timing(const io_reader *reader);

// Whether the input is one file in a picture format. Some of those can hold an animation.
bool io_reader_is_picture(const io_reader *reader);

bool io_reader_has_deinterlaced(const io_reader *reader);

// The next frame, which the caller frees, or NULL at the end. A clip has at least one, and all have
// one size and working format.
bool io_reader_next(io_reader *reader, AVFrame **frame);

// Only after the end. It is the clip's length, unless that is more than `stop`.
int64_t io_reader_frames_seen(const io_reader *reader);

#endif
