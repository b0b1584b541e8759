// Frame numbers from a file's packets, without decoding them. Timestamps alone cannot give these,
// since a frame rate may vary.
#ifndef FOV_IO_INDEX_H
#define FOV_IO_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#define IO_ALL_FRAMES (INT64_MAX / 2)

// Where decoding can begin.
typedef struct io_entry {
    int64_t packet;  // Of the video's, counted from 0.
    int64_t frame, pts;
} io_entry;

typedef struct io_index {
    int64_t frames;  // More than `reach`, or else all of the clip's.
    io_entry entry;  // The last one at or before `reach`.
    bool is_intra;   // Frames do not refer to each other.
} io_index;

// Reads as far as frame `reach`. Gives false, but is no failure, if only decoding can tell.
bool io_index_scan(const char *path, int64_t reach, io_index *index);

#endif
