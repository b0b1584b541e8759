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

// All zero if only decoding can tell.
typedef struct io_index {
    int64_t frames;  // As far as they were counted.
    bool is_whole;   // That is all of the clip's.
    bool is_intra;   // Frames do not refer to each other.
    io_entry *entries;
    int entry_count;
} io_index;

// Counts past frame `reach`, unless the packets stop making sense before that. It never fails.
void io_index_scan(const char *path, int64_t reach, io_index *index);
void io_index_release(io_index *index);

// The last entry at or before this frame, or NULL if the scan has not settled that.
const io_entry *io_index_entry(const io_index *index, int64_t frame);

#endif
