#include "io/chapters.h"

static int add_chapter(const AVChapter *from, int64_t start, int64_t end, AVFormatContext *muxer)
{
    AVChapter **all =
        av_realloc_array(muxer->chapters, muxer->nb_chapters + 1, sizeof(AVChapter *));
    if (!all)
        return AVERROR(ENOMEM);
    muxer->chapters = all;
    AVChapter *added = av_malloc(sizeof *added);
    if (!added)
        return AVERROR(ENOMEM);
    *added = (AVChapter){.id = from->id, .time_base = from->time_base, .start = start, .end = end};
    all[muxer->nb_chapters++] = added;
    return av_dict_copy(&added->metadata, from->metadata, 0);
}

int io_chapters_copy(const AVFormatContext *input, int64_t start, int64_t end,
                     AVFormatContext *muxer)
{
    int error = 0;
    for (unsigned i = 0; error >= 0 && i < input->nb_chapters; i++) {
        const AVChapter *from = input->chapters[i];
        const int64_t zero = av_rescale_q(start, AV_TIME_BASE_Q, from->time_base);
        const int64_t last = av_rescale_q_rnd(end, AV_TIME_BASE_Q, from->time_base,
                                              AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
        // A chapter may be only a mark, without length.
        const int64_t begins = FFMAX(from->start, zero), ends = FFMIN(from->end, last);
        if (begins < ends || (begins == from->start && begins < last))
            error = add_chapter(from, av_sat_sub64(begins, zero),
                                av_sat_sub64(FFMAX(begins, ends), zero), muxer);
    }
    return error;
}
