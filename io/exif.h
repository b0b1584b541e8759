// The EXIF orientation of PNG, WebP and TIFF files. FFmpeg passes on only a JPEG's.
#ifndef FOV_IO_EXIF_H
#define FOV_IO_EXIF_H

#include <libavcodec/codec_id.h>
#include <libavcodec/packet.h>

// From 1 to 8, as EXIF numbers them, or 0 if the picture in this packet states none.
int io_exif_orientation(enum AVCodecID codec, const AVPacket *packet);

#endif
