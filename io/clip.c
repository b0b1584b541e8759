#include "io/clip.h"

#include "io/failure.h"
#include "io/frame.h"
#include "io/path.h"

bool io_clip_open(const char *path, const io_sources *pictures, io_clip *clip)
{
    *clip = (io_clip){pictures, path};
    if (pictures) {
        clip->timing =
            (io_timing){av_inv_q(IO_PICTURE_RATE), IO_PICTURE_RATE, (int64_t)pictures->count};
        return true;
    }
    TRY(io_decoder_open(path, &clip->decoder));
    clip->timing = io_decoder_timing(clip->decoder);
    return true;
}

void io_clip_close(io_clip *clip)
{
    io_decoder_close(&clip->decoder);
}

bool io_clip_seek(io_clip *clip, const io_index *index, int64_t frame)
{
    TRY(clip->pictures || io_decoder_seek(clip->decoder, index, frame));
    clip->position = clip->pictures ? FFMIN(frame, (int64_t)clip->pictures->count)
                                    : io_decoder_position(clip->decoder);
    return true;
}

static bool next_picture(io_clip *clip, AVFrame **frame)
{
    *frame = NULL;
    io_decoder_close(&clip->decoder);
    if (clip->position == (int64_t)clip->pictures->count)
        return true;
    clip->path = clip->pictures->items[clip->position].path;
    TRY(io_decoder_open(clip->path, &clip->decoder));
    if (!io_decoder_is_picture(clip->decoder))
        return FAIL("%s: is a video, but only pictures can be joined into a clip", clip->path);
    TRY(io_decoder_next(clip->decoder, frame) && *frame);
    (*frame)->pts = clip->position;
    io_set_frame_duration(*frame, 1);
    return true;
}

bool io_clip_next(io_clip *clip, AVFrame **frame)
{
    TRY(clip->pictures ? next_picture(clip, frame) : io_decoder_next(clip->decoder, frame));
    clip->position += *frame != NULL;
    return true;
}

bool io_clip_length(const char *path, const io_sources *pictures, const io_index *index,
                    int64_t *frames)
{
    *frames = index->frames;
    if (index->is_whole || (!pictures && !io_path_can_be_reread(path)))
        return true;
    io_clip clip;
    const bool counted =
        io_clip_open(path, pictures, &clip) && io_clip_seek(&clip, index, IO_ALL_FRAMES);
    *frames = clip.position;
    io_clip_close(&clip);
    return counted;
}
