#include "io/demuxer.h"

#include "io/failure.h"
#include "io/limit.h"
#include "io/path.h"

#include <libavcodec/codec_desc.h>
#include <libavutil/avstring.h>

#include <sys/stat.h>

bool io_demuxer_fail(const io_demuxer *demuxer, int error, int64_t frame)
{
    TRY(io_limit_check(demuxer->name));
    if (error == AVERROR(ENOMEM))
        return FAIL("%s: out of memory while decoding", demuxer->name);
    const bool bad_content = error == AVERROR_INVALIDDATA || error == AVERROR_EOF ||
                             error == AVERROR(EINVAL) || error == AVERROR(EIO) || error == -1;
    if (frame && bad_content)
        return FAIL("%s: is truncated or damaged at frame %" PRId64, demuxer->name, frame);
    if (frame)
        return FAIL("%s: cannot read frame %" PRId64 ": %s", demuxer->name, frame,
                    av_err2str(error));
    if (bad_content)
        return FAIL("%s: is not a video or picture, or is truncated or damaged", demuxer->name);
    return CANNOT_READ(demuxer->name, av_err2str(error));
}

static bool open_format(io_demuxer *demuxer, const char *path)
{
    const bool pipe = io_path_is_pipe(path);
    struct stat file;
    if (!pipe && !stat(path, &file) && S_ISREG(file.st_mode) && !file.st_size)
        return FAIL("%s: is empty", path);

    demuxer->format = avformat_alloc_context();
    if (!demuxer->format)
        return io_demuxer_fail(demuxer, AVERROR(ENOMEM), 0);
    demuxer->format->opaque = &demuxer->complaints;

    AVDictionary *options = NULL;
    // This also binds playlists, which name further files.
    av_dict_set(&options, "protocol_whitelist", pipe ? "pipe" : "file", 0);
    if (io_path_is_sequence(path))
        av_dict_set(&options, "start_number_range", "100000", 0);  // By default only 0 to 4.
    else
        av_dict_set(&options, "pattern_type", "none", 0);
    char *url = pipe ? av_strdup("pipe:0") : io_path_url(path);
    const AVInputFormat *format = pipe ? av_find_input_format("yuv4mpegpipe") : NULL;
    int error =
        url ? avformat_open_input(&demuxer->format, url, format, &options) : AVERROR(ENOMEM);
    av_free(url);
    av_dict_free(&options);
    if (error < 0 && pipe && error != AVERROR(ENOMEM))
        return io_limit_check(demuxer->name) && FAIL("standard input: is empty or not Y4M");

    demuxer->complaints.offset = 0;  // What was wrong in the header has cost no frame.
    if (error >= 0)
        error = io_limit_find_stream_info(demuxer->format);
    return error >= 0 || io_demuxer_fail(demuxer, error, 0);
}

// FFmpeg also offers an album's cover, and any text file drawn on a terminal, as video.
static bool is_footage(const AVStream *stream)
{
    return !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
           !av_match_name(avcodec_get_name(stream->codecpar->codec_id), "ansi,bintext,xbin,idf");
}

bool io_demuxer_open(const char *path, io_demuxer *demuxer)
{
    *demuxer = (io_demuxer){.name = io_path_is_pipe(path) ? "standard input" : path};
    TRY(open_format(demuxer, path));
    const AVCodec *codec;
    const int index = av_find_best_stream(demuxer->format, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index == AVERROR_DECODER_NOT_FOUND)
        return FAIL("%s: this FFmpeg has no decoder for its video", demuxer->name);
    if (index < 0 || !is_footage(demuxer->format->streams[index]))
        return FAIL("%s: holds no video", demuxer->name);
    demuxer->video = demuxer->format->streams[index];
    return true;
}

void io_demuxer_close(io_demuxer *demuxer)
{
    avformat_close_input(&demuxer->format);
}

int io_demuxer_read(io_demuxer *demuxer, AVPacket *packet)
{
    av_packet_unref(packet);
    const int error = av_read_frame(demuxer->format, packet);
    const io_complaints *complaints = &demuxer->complaints;
    if (error == AVERROR_EOF && (complaints->at_end || complaints->offset))
        return AVERROR_INVALIDDATA;
    if (error < 0)
        return error;
    // FFmpeg reads ahead, so good packets may still come after the complaint.
    if (complaints->offset && packet->pos >= complaints->offset)
        return AVERROR_INVALIDDATA;
    // A short read, even of sound, shows that the file stops in the middle.
    AVIOContext *file = demuxer->format->pb;
    return packet->flags & AV_PKT_FLAG_CORRUPT && file && avio_feof(file) ? AVERROR_INVALIDDATA : 0;
}

int io_demuxer_read_video(io_demuxer *demuxer, AVPacket *packet)
{
    int error;
    do
        error = io_demuxer_read(demuxer, packet);
    while (error >= 0 && packet->stream_index != demuxer->video->index);
    return error;
}

bool io_demuxer_is_intra(const io_demuxer *demuxer)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(demuxer->video->codecpar->codec_id);
    return (codec && codec->props & AV_CODEC_PROP_INTRA_ONLY) || io_path_is_sequence(demuxer->name);
}

int64_t io_demuxer_origin(const io_demuxer *demuxer, AVRational time_base)
{
    const int64_t start = demuxer->format->start_time, video = demuxer->video->start_time;
    if (start == AV_NOPTS_VALUE)
        return 0;
    if (start >= 0 || video == AV_NOPTS_VALUE)
        return av_rescale_q(start, AV_TIME_BASE_Q, time_base);
    // Sound before 0 only primes its decoder.
    return av_rescale_q(FFMIN(video, 0), demuxer->video->time_base, time_base);
}
