// The stream of FOV_SUPERRES_OPENCV. Each function is what superres.h says of its namesake.
#ifndef FOV_TOOLS_BTV_CLIP_H
#define FOV_TOOLS_BTV_CLIP_H

#include <foveal/superres.h>

typedef struct btv_clip btv_clip;

// Gives NULL for another preset. `params` is whole, as fov_read_params leaves it.
fov_status fov_btv_create(fov_queue *queue, const fov_superres_params *params, btv_clip **clip);
void fov_btv_destroy(btv_clip *clip);
fov_status fov_btv_push(btv_clip *clip, const fov_image *frame, const fov_image *forward,
                        const fov_image *backward);
fov_status fov_btv_end(btv_clip *clip);
bool fov_btv_ready(const btv_clip *clip);
fov_status fov_btv_pull(btv_clip *clip, const fov_image *dst);

// Makes this frame's result the first, and gives the frame that must then be pushed first.
int64_t fov_btv_start_at(btv_clip *clip, int64_t result);

// How many frames must be pushed for a result, which is counted from the first of them.
int64_t fov_btv_needed(const btv_clip *clip, int64_t result);

// Of a result, for a side of a frame.
int64_t fov_btv_result_side(const btv_clip *clip, int side);

#endif
