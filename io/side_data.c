#include "io/side_data.h"

#include "io/failure.h"

#include <libavcodec/version.h>

#include <string.h>

static const struct {
    enum AVPacketSideDataType of_stream;
    enum AVFrameSideDataType of_frame;
} kept[] = {
    {AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
    {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
    {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
};

// FFmpeg 6.1 moved a stream's side data into its codec parameters.
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
static const uint8_t *find(const AVStream *stream, enum AVPacketSideDataType type, size_t *size)
{
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *side =
        av_packet_side_data_get(codec->coded_side_data, codec->nb_coded_side_data, type);
    *size = side ? side->size : 0;
    return side ? side->data : NULL;
}

static uint8_t *add(AVStream *stream, enum AVPacketSideDataType type, size_t size)
{
    AVCodecParameters *codec = stream->codecpar;
    AVPacketSideData *side =
        av_packet_side_data_new(&codec->coded_side_data, &codec->nb_coded_side_data, type, size, 0);
    return side ? side->data : NULL;
}
#else
static const uint8_t *find(const AVStream *stream, enum AVPacketSideDataType type, size_t *size)
{
    return av_stream_get_side_data(stream, type, size);
}

static uint8_t *add(AVStream *stream, enum AVPacketSideDataType type, size_t size)
{
    return av_stream_new_side_data(stream, type, size);
}
#endif

bool io_side_data_offer(AVFrame *frame, enum AVFrameSideDataType type, const void *data,
                        size_t size)
{
    if (av_frame_get_side_data(frame, type))
        return true;
    AVFrameSideData *side = av_frame_new_side_data(frame, type, size);
    if (!side)
        return OUT_OF_MEMORY("a frame");
    memcpy(side->data, data, size);
    return true;
}

bool io_side_data_from_stream(const AVStream *stream, AVFrame *frame)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kept); i++) {
        size_t size;
        const uint8_t *data = find(stream, kept[i].of_stream, &size);
        TRY(!data || io_side_data_offer(frame, kept[i].of_frame, data, size));
    }
    return true;
}

bool io_side_data_to_stream(const AVFrame *frame, AVStream *stream)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kept); i++) {
        const AVFrameSideData *side = av_frame_get_side_data(frame, kept[i].of_frame);
        if (!side)
            continue;
        uint8_t *copy = add(stream, kept[i].of_stream, side->size);
        if (!copy)
            return OUT_OF_MEMORY("a stream");
        memcpy(copy, side->data, side->size);
    }
    return true;
}
