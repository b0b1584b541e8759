// The frames of FOV_SUPERRES_OPENCV and the flow between them. superres.c runs the stream, and
// counts frames from the first one that it adds.
#ifndef FOV_TOOLS_BTV_CLIP_H
#define FOV_TOOLS_BTV_CLIP_H

#include <foveal/superres.h>

typedef struct btv_clip btv_clip;

// Gives NULL for another preset. `params` is whole, as fov_read_params leaves it.
fov_status fov_btv_create(fov_queue *queue, const fov_superres_params *params, btv_clip **clip);
void fov_btv_destroy(btv_clip *clip);
// Whether the preset takes such a frame.
fov_status fov_btv_check(const btv_clip *clip, const fov_image *frame);

// Allocates for frames like this one. Closing is due after a failure too.
fov_status fov_btv_open(btv_clip *clip, const fov_image *frame);
void fov_btv_close(btv_clip *clip);

// Takes checked frames in order. A flow that is NULL is estimated.
fov_status fov_btv_add(btv_clip *clip, int64_t index, const fov_image *frame,
                       const fov_image *forward, const fov_image *backward);
fov_status fov_btv_enlarge(btv_clip *clip, int64_t index, int64_t added, const fov_image *dst);

// The first frame of a result's window, and the one after its last if the clip is long enough.
int64_t fov_btv_window_start(const btv_clip *clip, int64_t result);
int64_t fov_btv_window_end(const btv_clip *clip, int64_t result);

// Of a result, for a side of a frame.
int64_t fov_btv_result_side(const btv_clip *clip, int side);

#endif
