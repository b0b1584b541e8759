// Sound in another codec, for a container that cannot hold the input's.
#ifndef FOV_IO_TRANSCODER_H
#define FOV_IO_TRANSCODER_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

typedef struct io_transcoder io_transcoder;

// Functions give an error of FFmpeg's, or 0.

// Into the muxer's usual codec. Close the transcoder even if this fails.
int io_transcoder_open(const AVStream *from, const AVFormatContext *muxer,
                       io_transcoder **transcoder);

// Clears the handle, which may be NULL.
void io_transcoder_close(io_transcoder **transcoder);

int io_transcoder_describe(const io_transcoder *transcoder, AVStream *to);

// Writes what the packet, in its stream's time base, adds to the output. NULL ends the sound.
int io_transcoder_write(io_transcoder *transcoder, const AVPacket *packet, AVFormatContext *muxer,
                        const AVStream *to);

#endif
