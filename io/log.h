// FFmpeg's log. It is never printed, but often holds the only account of what went wrong.
#ifndef FOV_IO_LOG_H
#define FOV_IO_LOG_H

#include <libavformat/avformat.h>

#include <stdbool.h>

// Call once, before anything else in io/.
void io_log_capture(void);

// Why a call gave `error`: the first complaint on this thread since io_log_forget, if it says more
// than the code does.
const char *io_log_reason(int error);
void io_log_forget(void);

// A demuxer or decoder whose `opaque` points to one of these has its complaints noted there. Many
// report damage in no other way.
typedef struct io_complaints {
    bool any;
    bool at_end;     // A demuxer's, on meeting the end of its file.
    int64_t offset;  // How far a demuxer had read at its first, or 0.
} io_complaints;

#endif
