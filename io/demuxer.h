// An input file's packets. Several parts open the same file, each to read it at its own pace.
#ifndef FOV_IO_DEMUXER_H
#define FOV_IO_DEMUXER_H

#include "io/log.h"

typedef struct io_demuxer {
    const char *name;  // As the user knows it.
    AVFormatContext *format;
    AVStream *video;
    io_complaints complaints;
} io_demuxer;

// `path` must outlive the demuxer, which must not move. Close it even if this fails.
bool io_demuxer_open(const char *path, io_demuxer *demuxer);

// Also takes a demuxer that is all zero.
void io_demuxer_close(io_demuxer *demuxer);

// As av_read_frame, but data that FFmpeg has stepped over, or a file that stops in the middle, is
// AVERROR_INVALIDDATA.
int io_demuxer_read(io_demuxer *demuxer, AVPacket *packet);

// The same for the next packet of the video.
int io_demuxer_read_video(io_demuxer *demuxer, AVPacket *packet);

// Whether no frame of the video refers to another.
bool io_demuxer_is_intra(const io_demuxer *demuxer);

// The time that we call 0, for all streams alike.
int64_t io_demuxer_origin(const io_demuxer *demuxer, AVRational time_base);

// Fails with the meaning of an error of FFmpeg's, met when this frame was due.
bool io_demuxer_fail(const io_demuxer *demuxer, int error, int64_t frame);

#endif
