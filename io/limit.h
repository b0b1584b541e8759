// The largest picture that is decoded. A small file can declare any size, so FFmpeg is told to
// refuse a larger one before it allocates.
#ifndef FOV_IO_LIMIT_H
#define FOV_IO_LIMIT_H

#include <libavformat/avformat.h>

#include <stdbool.h>

#define IO_MAX_PIXELS (1 << 27)

// avformat_find_stream_info, whose trial decoding keeps to the limit.
int io_limit_find_stream_info(AVFormatContext *demuxer);

// For FFmpeg's log, which alone tells a size that was refused from any other invalid data.
void io_limit_watch_log(const char *format, va_list arguments);

// Fails if this thread has met such a size since the last call.
bool io_limit_check(const char *name);

#endif
