#include "cli/superres/frames.h"

#include "io/clip.h"
#include "io/failure.h"
#include "io/path.h"

#include <inttypes.h>

bool check_range(const superres_job *job, int64_t length)
{
    const int64_t last = FFMAX(job->params.start, job->params.stop - 1);
    return last < length ||
           FAIL("%s: --frames reaches frame %" PRId64 ", but the clip ends with frame %" PRId64,
                job->input, last, length - 1);
}

// A numbered sequence is a burst of photos, unless a range shows that it is taken for a clip.
static bool fuses_all(const superres_job *job, bool has_range)
{
    return !job->params.radius && job->params.preset != FOV_SUPERRES_OPENCV &&
           (job->pictures || (io_path_is_sequence(job->input) && !has_range));
}

static bool needs_length(const superres_job *job, bool has_range)
{
    return io_path_is_picture(job->output) && (fuses_all(job, has_range) || !job->params.stop);
}

static bool choose_still(superres_job *job, bool has_range)
{
    fov_superres_params *params = &job->params;
    const bool is_burst = fuses_all(job, has_range);
    int64_t length = 0;
    if (needs_length(job, has_range))
        TRY(io_clip_length(job->input, job->pictures, &job->index, &length));
    TRY(!length || check_range(job, length));

    const int64_t stop = params->stop ? params->stop : FFMAX(length, params->start + 1);
    params->start += (stop - params->start) / 2;
    params->stop = params->start + 1;
    if (is_burst) {
        const int64_t farthest = FFMAX(params->start, length - params->stop);
        params->radius = (int)FFMIN(farthest, FOV_SUPERRES_MAX_RADIUS);
        if (farthest > params->radius)
            io_warn("%s: only the %d pictures on each side of frame %" PRId64 " are fused",
                    job->input, params->radius, params->start);
    }
    return true;
}

bool settle_frames(superres_job *job, bool has_range)
{
    if (job->pictures)
        TRY(check_range(job, (int64_t)job->pictures->count));
    else if (needs_length(job, has_range))
        io_index_scan(job->input, IO_ALL_FRAMES, &job->index);
    else if (has_range)
        io_index_scan(job->input, FFMAX(job->params.start, job->params.stop), &job->index);
    TRY(!job->index.is_whole || check_range(job, job->index.frames));
    return !io_path_is_picture(job->output) || choose_still(job, has_range);
}
