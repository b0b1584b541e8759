#include "io/codecs.h"

#include "io/picture.h"

#include <libavutil/avstring.h>
#include <libswscale/swscale.h>

#include <string.h>

// FFmpeg's defaults would smear the detail that we have just recovered, and their look-ahead of
// dozens of frames would take more memory than the rest of the command.
static const struct {
    const char *encoders, *options;
} settings[] = {
    {"libx264,libx264rgb", "preset=veryfast crf=15 bf=0 rc-lookahead=0 mbtree=0 thread_type=slice"},
    {"libx265", "preset=superfast tune=zerolatency crf=15 x265-params=log-level=none:pools=4"},
    {"libvpx-vp9", "crf=15 b=0 lag-in-frames=0 deadline=realtime cpu-used=6 row-mt=1"},
    {"libvpx", "crf=6 b=50M lag-in-frames=0 deadline=realtime"},
    {"libaom-av1", "crf=15 b=0 lag-in-frames=0 usage=realtime cpu-used=8"},
    {"mjpeg,mpeg1video,mpeg2video,mpeg4,msmpeg4,wmv2,flv", "flags=+qscale global_quality=236"},
    {"libtheora", "flags=+qscale global_quality=1180"},
    {"libwebp,libwebp_anim", "quality=95"},
};

const AVCodec *io_codec_named(const char *name)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    const AVCodecDescriptor *format = avcodec_descriptor_get_by_name(name);
    if (!codec && format)
        codec = avcodec_find_encoder(format->id);
    return codec && codec->type == AVMEDIA_TYPE_VIDEO ? codec : NULL;
}

const AVCodec *io_codec_default(const AVOutputFormat *container, const char *path)
{
    if (!strcmp(container->name, "matroska") && container->video_codec != AV_CODEC_ID_NONE)
        return avcodec_find_encoder(AV_CODEC_ID_FFV1);
    return avcodec_find_encoder(av_guess_codec(container, NULL, path, NULL, AVMEDIA_TYPE_VIDEO));
}

bool io_is_quicktime_family(const AVOutputFormat *container)
{
    return av_match_name(container->name, "mp4,mov,ipod,3gp,3g2");
}

// Ends with AV_PIX_FMT_NONE. NULL means any.
static const enum AVPixelFormat *formats_held(const AVCodec *codec, const AVOutputFormat *container)
{
    static const enum AVPixelFormat y4m[] = {
        AV_PIX_FMT_GRAY8,  AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV422P,   AV_PIX_FMT_YUV444P,
        AV_PIX_FMT_GRAY10, AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV444P10,
        AV_PIX_FMT_GRAY12, AV_PIX_FMT_YUV420P12, AV_PIX_FMT_YUV422P12, AV_PIX_FMT_YUV444P12,
        AV_PIX_FMT_GRAY16, AV_PIX_FMT_YUV420P16, AV_PIX_FMT_YUV422P16, AV_PIX_FMT_YUV444P16,
        AV_PIX_FMT_NONE};
    if (!strcmp(container->name, "yuv4mpegpipe"))
        return y4m;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const void *formats = NULL;
    avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
    return formats;
#else
    return codec->pix_fmts;
#endif
}

static bool holds(const enum AVPixelFormat *formats, enum AVPixelFormat format)
{
    while (*formats != AV_PIX_FMT_NONE && *formats != format)
        formats++;
    return *formats == format;
}

static enum AVPixelFormat wanted_format(const AVCodec *codec, const enum AVPixelFormat *formats,
                                        enum AVPixelFormat own, bool is_odd)
{
    const int traits = avcodec_descriptor_get(codec->id)->props;
    const bool for_playback = traits & AV_CODEC_PROP_LOSSY && !(traits & AV_CODEC_PROP_INTRA_ONLY);
    enum AVPixelFormat format = own;
    const io_picture_kind kind = io_picture_kind_of(format);
    // Many players show these codecs only in 4:2:0.
    if (for_playback && io_colour_model_of(format) != IO_YUV && holds(formats, AV_PIX_FMT_YUV420P))
        format = kind.alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
    // But these two cannot subsample an odd size, and we neither pad nor crop.
    if (is_odd && (codec->id == AV_CODEC_ID_H264 || codec->id == AV_CODEC_ID_HEVC))
        format = io_without_subsampling(format);
    if (kind.depth != FOV_U8 && format != own)
        return io_without_subsampling(format) == format ? AV_PIX_FMT_YUV444P10
                                                        : AV_PIX_FMT_YUV420P10;
    return format;
}

enum AVPixelFormat io_codec_format(const AVCodec *codec, const AVOutputFormat *container,
                                   enum AVPixelFormat own, int width, int height)
{
    const enum AVPixelFormat *formats = formats_held(codec, container);
    if (!formats)
        return own;

    const enum AVPixelFormat wanted = wanted_format(codec, formats, own, width % 2 || height % 2);
    const bool alpha = av_pix_fmt_desc_get(wanted)->flags & AV_PIX_FMT_FLAG_ALPHA;
    enum AVPixelFormat best = AV_PIX_FMT_NONE;
    for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++)
        if (sws_isSupportedOutput(*format))
            best = av_find_best_pix_fmt_of_2(best, *format, wanted, alpha, NULL);
    return best == AV_PIX_FMT_NONE ? wanted : best;  // The encoder will say what is wrong with it.
}

io_pixels io_codec_pixels(const AVCodec *codec, const AVOutputFormat *container,
                          const AVFrame *frame)
{
    const enum AVPixelFormat best =
        io_codec_format(codec, container, frame->format, frame->width, frame->height);
    if (codec->id == AV_CODEC_ID_MJPEG)  // JPEG knows no other range or matrix.
        return (io_pixels){best, AVCOL_RANGE_JPEG, AVCOL_SPC_BT470BG};
    return io_pixels_for(frame, best);
}

// FFV1's slices can miss the last chroma column or row of an odd-sized frame.
static bool can_slice(const AVCodecContext *context)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(context->pix_fmt);
    return context->width >= 256 && context->height >= 256 &&
           context->width % (1 << layout->log2_chroma_w) == 0 &&
           context->height % (1 << layout->log2_chroma_h) == 0;
}

void io_codec_tune(AVCodecContext *context, AVDictionary **options)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(settings); i++)
        if (av_match_name(context->codec->name, settings[i].encoders))
            av_dict_parse_string(options, settings[i].options, "=", " ", 0);

    // FFV1's threads share one frame, slice by slice. Other encoders' hold a frame or more each.
    const bool sliced = context->codec_id == AV_CODEC_ID_FFV1 && can_slice(context);
    if (context->codec_id == AV_CODEC_ID_FFV1)
        context->level = sliced ? 3 : 1;
    if (sliced)
        context->slices = 16;
    context->thread_count = FFMIN(fov_cpu_threads(), sliced ? context->slices : 4);
}

// FFV1's encoder allocates and clears 148 bytes a pixel for its packet, 307 MB at 1080p, though the
// code for a sample stays under 3 times its size. It has no option for this, but once open it
// reads the context's height for nothing else. FFmpeg 8 is left alone: its formula may differ.
void io_codec_limit_memory(AVCodecContext *context)
{
    if (context->codec_id != AV_CODEC_ID_FFV1 || LIBAVCODEC_VERSION_MAJOR > 61)
        return;
    const int bits = av_get_bits_per_pixel(av_pix_fmt_desc_get(context->pix_fmt));
    const int spare_rows = 2;
    context->height = context->height * 3 * bits / (8 * 148) + spare_rows;
}
