// An input's chapters, for an output that has all or a part of its frames.
#ifndef FOV_IO_CHAPTERS_H
#define FOV_IO_CHAPTERS_H

#include <libavformat/avformat.h>

// Adds what lies between two times of the input, in AV_TIME_BASE, of which `start` is the output's
// 0 and `end` may be INT64_MAX. Gives an error of FFmpeg's, or 0.
int io_chapters_copy(const AVFormatContext *input, int64_t start, int64_t end,
                     AVFormatContext *muxer);

#endif
