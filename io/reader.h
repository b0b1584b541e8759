// Reads a video, picture sequence, picture or Y4M pipe, a frame or two ahead on a thread of its
// own.
#ifndef FOV_IO_READER_H
#define FOV_IO_READER_H

#include "io/frame.h"
#include "io/timing.h"

typedef struct io_reader io_reader;

// `path` must outlive the reader. Close it even if this fails.
bool io_reader_open(const char *path, io_reader **reader);

// The same, but frames come upright and in the formats of picture.h.
bool io_reader_open_pictures(const char *path, io_reader **reader);

// Clears the handle, which may be NULL.
void io_reader_close(io_reader **reader);

io_timing io_reader_timing(const io_reader *reader);

// Whether the input is one file in a picture format. Some of those can hold an animation.
bool io_reader_is_picture(const io_reader *reader);

// The next frame, which the caller frees, or NULL at the end. There is at least one, and all have
// one size and working format.
bool io_reader_next(io_reader *reader, AVFrame **frame);

#endif
