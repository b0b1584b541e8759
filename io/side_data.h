// Tags that a file holds for its whole video, and that travel with each frame: the display matrix,
// and the light levels of HDR.
#ifndef FOV_IO_SIDE_DATA_H
#define FOV_IO_SIDE_DATA_H

#include <libavformat/avformat.h>

#include <stdbool.h>

// A frame's own tags win over these two.
bool io_side_data_offer(AVFrame *frame, enum AVFrameSideDataType type, const void *data,
                        size_t size);
bool io_side_data_from_stream(const AVStream *stream, AVFrame *frame);

bool io_side_data_to_stream(const AVFrame *frame, AVStream *stream);

#endif
