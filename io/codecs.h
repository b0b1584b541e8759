// Which encoder, pixel format and settings an output gets.
#ifndef FOV_IO_CODECS_H
#define FOV_IO_CODECS_H

#include "io/convert.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include <stdbool.h>

// By the name of an encoder ("libx264") or of its format ("h264"). NULL if there is none for video.
const AVCodec *io_codec_named(const char *name);

// FFV1 for Matroska, else FFmpeg's choice. NULL if the container holds no video.
const AVCodec *io_codec_default(const AVOutputFormat *container, const char *path);

bool io_is_quicktime_family(const AVOutputFormat *container);

// The nearest to a frame's own that the codec and container hold, and that players can show.
enum AVPixelFormat io_codec_format(const AVCodec *codec, const AVOutputFormat *container,
                                   enum AVPixelFormat own, int width, int height);
io_pixels io_codec_pixels(const AVCodec *codec, const AVOutputFormat *container,
                          const AVFrame *frame);

// Sets quality and threads on a context that has its size, and is not yet open.
void io_codec_tune(AVCodecContext *context, AVDictionary **options);

// Call once the context is open and its parameters are copied to the stream. After it, the
// context's height is no longer the frames'.
void io_codec_limit_memory(AVCodecContext *context);

#endif
