// The sound, subtitles and chapters of an input, copied into an output in step with its frames. The
// input is read a second time for them, so they never wait in memory for the video.
#ifndef FOV_IO_TRACKS_H
#define FOV_IO_TRACKS_H

#include <libavformat/avformat.h>

#include <stdbool.h>

typedef struct io_tracks io_tracks;

// Times are in AV_TIME_BASE.
typedef struct io_tracks_params {
    const char *input, *output;   // Their names, which must outlive the tracks.
    int64_t start;                // The time in the input that is 0 in the output.
    bool lacks_start, lacks_end;  // The output has only a part of the input's frames.
} io_tracks_params;

// Adds streams and the file's tags to a muxer that has no header yet. Warns of a track that has to
// be encoded anew or left out. Close the tracks even if this fails.
bool io_tracks_open(const io_tracks_params *params, AVFormatContext *muxer, io_tracks **tracks);

// Clears the handle, which may be NULL.
void io_tracks_close(io_tracks **tracks);

// Writes what begins before this time in the output.
bool io_tracks_advance(io_tracks *tracks, int64_t time);

// Writes the rest, for an output whose last frame ends at this time.
bool io_tracks_finish(io_tracks *tracks, int64_t time);

#endif
