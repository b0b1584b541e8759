// Arrays of any strides, and how they become the library's views.
#ifndef FOV_PYTHON_LAYOUT_H
#define FOV_PYTHON_LAYOUT_H

#include "base.h"

enum {
    MAX_AXES = 4
};

// An array as its owner describes it. The axes are (width,), (height, width),
// (height, width, channels) or (count, height, width, channels).
typedef struct array_layout {
    char *data;
    int axes;  // May be out of range, and then only MAX_AXES are filled in.
    int64_t shape[MAX_AXES];
    int64_t strides[MAX_AXES];  // In bytes.
    fov_depth depth;
    bool has_depth;  // False for a dtype that is none of ours.
    bool is_bool;    // Its depth is FOV_U8.
    bool read_only;
} array_layout;

// Sets the strides of an array without gaps.
void layout_pack(array_layout *layout);

// The layout of a view whose first pixel is at data.
array_layout layout_of_image(const fov_image *image, int axes, void *data);

// Views the array as host memory. Gives false if it has gaps within a row, or is misaligned: then
// the view has the right shape, but no pixels.
bool layout_view(const array_layout *layout, fov_image *image);

// Between an array in host memory and a copy without gaps. Neither needs the GIL.
void layout_gather(const array_layout *layout, void *packed);
void layout_scatter(const array_layout *layout, void *packed);

static inline size_t packed_bytes(const fov_image *image)
{
    return fov_depth_size(image->depth) * (size_t)image->channels * (size_t)image->width *
           (size_t)image->height * (size_t)image->batch;
}

#endif
