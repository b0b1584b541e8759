// The weights that resizing and warps share.
#ifndef FOV_OPS_LANCZOS_H
#define FOV_OPS_LANCZOS_H

// For a position that is `fraction` past the fourth of eight pixels. They must start as zeros.
void fov_lanczos4_weights(float fraction, float weights[8]);

#endif
