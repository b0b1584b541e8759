#include "io/decoder.h"

#include "io/exif.h"
#include "io/failure.h"
#include "io/limit.h"
#include "io/log.h"
#include "io/orientation.h"
#include "io/path.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>

#include <string.h>
#include <sys/stat.h>

struct io_decoder {
    const char *name;
    AVFormatContext *demuxer;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    io_timing timing;
    int64_t frames_read;
    int64_t next_pts;      // For a frame that has none.
    int64_t packets_end;   // The offset in the file after the latest packet.
    bool seen_key_packet;  // A recording may begin between key frames, which is no damage.
    bool cut_short;
    int exif_orientation;  // Of the latest packet.
};

static bool cannot_read(const io_decoder *decoder, int error)
{
    TRY(io_limit_check(decoder->name));
    if (error == AVERROR(ENOMEM))
        return FAIL("%s: out of memory while decoding", decoder->name);
    const bool bad_content = error == AVERROR_INVALIDDATA || error == AVERROR_EOF ||
                             error == AVERROR(EINVAL) || error == AVERROR(EIO) || error == -1;
    if (!bad_content)
        return FAIL("%s: cannot read: %s", decoder->name, av_err2str(error));
    if (!decoder->frames_read)
        return FAIL("%s: is not a video or picture, or is truncated or damaged", decoder->name);
    return FAIL("%s: is truncated or damaged after %" PRId64 " frames", decoder->name,
                decoder->frames_read);
}

static bool open_demuxer(io_decoder *decoder, const char *path)
{
    const bool pipe = io_path_is_pipe(path);
    struct stat file;
    if (!pipe && !stat(path, &file) && S_ISREG(file.st_mode) && !file.st_size)
        return FAIL("%s: is empty", path);

    decoder->demuxer = avformat_alloc_context();
    if (!decoder->demuxer)
        return cannot_read(decoder, AVERROR(ENOMEM));
    io_log_watch_end(decoder->demuxer, &decoder->cut_short);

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
        url ? avformat_open_input(&decoder->demuxer, url, format, &options) : AVERROR(ENOMEM);
    av_free(url);
    av_dict_free(&options);
    if (error < 0 && pipe && error != AVERROR(ENOMEM))
        return io_limit_check(decoder->name) && FAIL("standard input: is empty or not Y4M");

    if (error >= 0)
        error = io_limit_find_stream_info(decoder->demuxer);
    return error >= 0 || cannot_read(decoder, error);
}

// FFmpeg also offers an album's cover, and any text file drawn on a terminal, as video.
static bool is_footage(const AVStream *stream)
{
    return !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
           !av_match_name(avcodec_get_name(stream->codecpar->codec_id), "ansi,bintext,xbin,idf");
}

static bool open_codec(io_decoder *decoder)
{
    const AVCodec *codec = NULL;
    const int index = av_find_best_stream(decoder->demuxer, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index == AVERROR_DECODER_NOT_FOUND)
        return FAIL("%s: this FFmpeg has no decoder for its video", decoder->name);
    if (index < 0 || !is_footage(decoder->demuxer->streams[index]))
        return FAIL("%s: holds no video", decoder->name);
    decoder->stream = decoder->demuxer->streams[index];

    decoder->codec = avcodec_alloc_context3(codec);
    decoder->packet = av_packet_alloc();
    decoder->frame = av_frame_alloc();
    if (!decoder->codec || !decoder->packet || !decoder->frame)
        return cannot_read(decoder, AVERROR(ENOMEM));
    int error = avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar);
    decoder->codec->pkt_timebase = decoder->stream->time_base;
    decoder->codec->max_pixels = IO_MAX_PIXELS;
    // By default a decoder paints over what is missing, and we would pass that off as detail.
    // But TIFF's would then refuse any tag that it does not know.
    if (codec->id != AV_CODEC_ID_TIFF)
        decoder->codec->err_recognition |= AV_EF_EXPLODE;
    if (error >= 0)
        error = avcodec_open2(decoder->codec, codec, NULL);
    return error >= 0 || cannot_read(decoder, error);
}

static io_timing find_timing(AVFormatContext *demuxer, AVStream *stream)
{
    io_timing timing = {stream->time_base, av_guess_frame_rate(demuxer, stream, NULL),
                        stream->nb_frames};
    if (timing.frame_rate.num <= 0 || timing.frame_rate.den <= 0)
        timing.frame_rate = (AVRational){25, 1};
    if (timing.expected_frames <= 0 && demuxer->duration > 0)
        timing.expected_frames =
            av_rescale_q(demuxer->duration, AV_TIME_BASE_Q, av_inv_q(timing.frame_rate));
    return timing;
}

bool io_decoder_open(const char *path, io_decoder **decoder)
{
    io_decoder *created = *decoder = av_mallocz(sizeof *created);
    if (!created)
        return FAIL("out of memory for an input");
    created->name = io_path_is_pipe(path) ? "standard input" : path;
    TRY(open_demuxer(created, path));
    TRY(open_codec(created));
    created->timing = find_timing(created->demuxer, created->stream);
    return true;
}

void io_decoder_close(io_decoder **decoder)
{
    if (!*decoder)
        return;
    av_frame_free(&(*decoder)->frame);
    av_packet_free(&(*decoder)->packet);
    avcodec_free_context(&(*decoder)->codec);
    avformat_close_input(&(*decoder)->demuxer);
    av_freep(decoder);
}

io_timing io_decoder_timing(const io_decoder *decoder)
{
    return decoder->timing;
}

bool io_decoder_is_picture(const io_decoder *decoder)
{
    const char *demuxer = decoder->demuxer->iformat->name;
    return !io_path_is_sequence(decoder->name) &&
           (av_match_name(demuxer, "image2,gif,apng,ico") || strstr(demuxer, "_pipe") ||
            av_match_ext(decoder->name, "avif"));  // Which the MP4 demuxer reads.
}

static bool ended_early(const io_decoder *decoder)
{
    // This demuxer drops a partial frame without a word.
    if (!strcmp(decoder->demuxer->iformat->name, "yuv4mpegpipe"))
        return avio_tell(decoder->demuxer->pb) > decoder->packets_end;
    return decoder->cut_short;
}

// Gives the codec the next packet of our stream, or tells it that there is none.
static int feed_codec(io_decoder *decoder)
{
    AVPacket *packet = decoder->packet;
    do {
        av_packet_unref(packet);
        const int error = av_read_frame(decoder->demuxer, packet);
        if (error == AVERROR_EOF)
            return ended_early(decoder) ? error : avcodec_send_packet(decoder->codec, NULL);
        if (error < 0)
            return error;
        // A short read, even of sound, shows that the file stops in the middle.
        if (packet->flags & AV_PKT_FLAG_CORRUPT && decoder->demuxer->pb &&
            avio_feof(decoder->demuxer->pb))
            return AVERROR_EOF;
    } while (packet->stream_index != decoder->stream->index);

    decoder->packets_end = packet->pos + packet->size;
    decoder->seen_key_packet |= packet->flags & AV_PKT_FLAG_KEY;
    if (!packet->size)  // "Repeat the last frame", but to a codec it would mean the end.
        return 0;
    decoder->exif_orientation = io_exif_orientation(decoder->codec->codec_id, packet);
    const int error = avcodec_send_packet(decoder->codec, packet);
    return error == AVERROR_INVALIDDATA && !decoder->seen_key_packet ? 0 : error;
}

static void set_pts(io_decoder *decoder, AVFrame *frame)
{
    const io_timing *timing = &decoder->timing;
    const int64_t start = decoder->demuxer->start_time;
    frame->pts = frame->best_effort_timestamp;
    if (frame->pts == AV_NOPTS_VALUE)
        frame->pts = decoder->next_pts;
    else if (start != AV_NOPTS_VALUE)
        frame->pts -= av_rescale_q(start, AV_TIME_BASE_Q, timing->time_base);
    decoder->next_pts =
        frame->pts + av_rescale_q(1, av_inv_q(timing->frame_rate), timing->time_base);
}

bool io_decoder_next(io_decoder *decoder, AVFrame **frame)
{
    *frame = NULL;
    AVFrame *decoded = decoder->frame;
    int error;
    while ((error = avcodec_receive_frame(decoder->codec, decoded)) == AVERROR(EAGAIN))
        if ((error = feed_codec(decoder)) < 0)
            return cannot_read(decoder, error);
    if (error == AVERROR_EOF && decoder->frames_read)
        return true;
    if (error < 0)
        return cannot_read(decoder, error);
    if (decoded->decode_error_flags)
        return cannot_read(decoder, AVERROR_INVALIDDATA);

    set_pts(decoder, decoded);
    decoded->sample_aspect_ratio =
        av_guess_sample_aspect_ratio(decoder->demuxer, decoder->stream, decoded);
    TRY(io_orientation_from_exif(decoder->exif_orientation, decoded));
    TRY(io_orientation_from_stream(decoder->stream, decoded));
    decoder->frames_read++;
    *frame = decoded;
    return true;
}
