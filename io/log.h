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

// Sets *cut_short if the demuxer complains on meeting the end of its file. Several report a
// truncated file in no other way.
void io_log_watch_end(AVFormatContext *demuxer, bool *cut_short);

#endif
