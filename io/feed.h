// The frames of many files in turn, upright and in 8-bit RGB. Several threads decode ahead, each in
// a file of its own, and one file's failure does not stop the rest.
#ifndef FOV_IO_FEED_H
#define FOV_IO_FEED_H

#include "io/folder.h"
#include "io/frame.h"
#include "io/timing.h"

typedef struct io_feed io_feed;

// The sources must outlive the feed. Close it even if this fails.
bool io_feed_open(const io_sources *sources, io_feed **feed);

// Clears the handle, which may be NULL.
void io_feed_close(io_feed **feed);

// The current file's next frame, which the caller frees, or NULL at its end. A file has at least
// one, and they may differ in size.
bool io_feed_next(io_feed *feed, AVFrame **frame);

// Of the current file, from its first frame until its end.
io_timing io_feed_timing(const io_feed *feed);

// Drops what is left of the current file, and moves to the next.
void io_feed_advance(io_feed *feed);

#endif
