// Which of a clip's frames foveal superres gives, and which it fuses into a still.
#ifndef FOV_CLI_SUPERRES_FRAMES_H
#define FOV_CLI_SUPERRES_FRAMES_H

#include "cli/superres/job.h"

// Narrows the job's range to one frame if its output is a picture. Refuses a range outside the clip
// where that can be seen without decoding. Release the job's index even if this fails.
bool settle_frames(superres_job *job, bool has_range);

// Refuses a range outside a clip of this length.
bool check_range(const superres_job *job, int64_t length);

#endif
