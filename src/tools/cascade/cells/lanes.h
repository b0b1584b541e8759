// The steps of our features that need floats, on vectors, which have one lane on a GPU.
#ifndef FOV_TOOLS_CASCADE_CELLS_LANES_H
#define FOV_TOOLS_CASCADE_CELLS_LANES_H

#include "gpu/lanes.h"
#include "tools/cascade/cells/features.h"

// Much like CIE Luv of the bytes as they are, times 2.55 and about 128. Two square roots stand in
// for the cube root. The results need saturating.
DEVICE void luv_of(vf red, vf green, vf blue, vi *luv)
{
    const vf x = 1689.0F * red + 1465.0F * green + 739.0F * blue;
    const vf y = 871.0F * red + 2929.0F * green + 296.0F * blue;
    const vf inverse = 1.0F / (14991.0F * red + 46864.0F * green + 16855.0F * blue + 256.0F);
    const vf root = vf_sqrt(y * (1.0F / (4096 * 255)) + 0.006F);
    const vf light = 262.6936F * vf_sqrt(root) + 70.2566F * root - 78.5538F;
    luv[0] = vi_truncate(light + 0.5F);
    luv[1] = vi_truncate(light * (x * inverse * 52.0F - 2.5708F) + 128.5F);
    luv[2] = vi_truncate(light * (y * inverse * 117.0F - 6.0874F) + 128.5F);
}

// What a cell's gradients are multiplied by, given the magnitudes around it weighed by 1 4 1 in
// both directions. The constant keeps flat areas flat.
DEVICE vf cell_gain(vi around)
{
    return (2048.0F * 576) / (vf_from_int(around) + 110.0F * 576);
}

DEVICE vi normalise(vi sum, vf gain)
{
    return vi_truncate(vf_from_int(sum) * gain);
}

DEVICE vi cell_byte(vi smoothed)
{
    return vi_min((smoothed + (1 << (SMOOTH_CELLS_SHIFT - 1))) >> SMOOTH_CELLS_SHIFT, vi_set(255));
}

#endif
