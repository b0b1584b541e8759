#include "layout.h"

#include <string.h>

void layout_pack(array_layout *layout)
{
    uint64_t stride = fov_depth_size(layout->depth);
    for (int axis = Py_MIN(layout->axes, MAX_AXES) - 1; axis >= 0; axis--) {
        layout->strides[axis] = (int64_t)stride;
        stride *= (uint64_t)layout->shape[axis];
    }
}

// Where an array's first axis is among count, height, width and channels. One axis is a row, as in
// OpenCV 5.
static int first_axis(int axes)
{
    return axes == 4 ? 0 : axes == 1 ? 2 : 1;
}

array_layout layout_of_image(const fov_image *image, int axes, void *data)
{
    const int64_t element = (int64_t)fov_depth_size(image->depth);
    const int64_t shape[] = {image->batch, image->height, image->width, image->channels};
    const int64_t strides[] = {image->batch_stride, image->row_stride, element * image->channels,
                               element};
    array_layout layout = {data, axes, .depth = image->depth, .has_depth = true};
    for (int axis = 0, from = first_axis(axes); axis < axes && from < MAX_AXES; axis++, from++) {
        layout.shape[axis] = shape[from];
        layout.strides[axis] = strides[from];
    }
    return layout;
}

bool layout_view(const array_layout *layout, fov_image *image)
{
    int64_t shape[] = {1, 1, 1, 1}, strides[] = {0, 0, 0, 0};
    for (int axis = 0, to = first_axis(layout->axes); axis < layout->axes; axis++, to++) {
        shape[to] = layout->shape[axis];
        strides[to] = layout->strides[axis];
    }
    const int64_t element = (int64_t)fov_depth_size(layout->depth);
    const int64_t pixel = element * shape[3];
    const int64_t row = (int64_t)((uint64_t)pixel * (uint64_t)shape[2]);
    *image = (fov_image){.row_stride = row,
                         .batch_stride = (int64_t)((uint64_t)row * (uint64_t)shape[1]),
                         .batch = (int)shape[0],
                         .height = (int)shape[1],
                         .width = (int)shape[2],
                         .channels = (int)shape[3],
                         .depth = layout->depth};

    // The stride of an axis of one means nothing.
    const int64_t row_stride = shape[1] > 1 ? strides[1] : image->row_stride;
    const int64_t batch_stride = shape[0] > 1 ? strides[0] : image->batch_stride;
    const uint64_t places = (uintptr_t)layout->data | (uint64_t)row_stride | (uint64_t)batch_stride;
    if ((shape[3] > 1 && strides[3] != element) || (shape[2] > 1 && strides[2] != pixel) ||
        (places & (uint64_t)(element - 1)))
        return false;
    image->host = layout->data;
    image->row_stride = row_stride;
    image->batch_stride = batch_stride;
    return true;
}

// Inlined with a constant size, memcpy is one move.
__attribute__((always_inline)) static inline void copy_line(char *to, int64_t to_step,
                                                            const char *from, int64_t from_step,
                                                            int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

// Goes along the width innermost, since channels are too few to make a loop worth its start.
static void copy_axes(const array_layout *to, char *to_at, const array_layout *from,
                      const char *from_at, int axis)
{
    const int width_axis = 2 - first_axis(to->axes);
    if (axis == width_axis)
        axis++;
    if (axis < to->axes) {
        for (int64_t i = 0; i < to->shape[axis]; i++)
            copy_axes(to, to_at + i * to->strides[axis], from, from_at + i * from->strides[axis],
                      axis + 1);
        return;
    }
    const int64_t count = to->shape[width_axis];
    const int64_t to_step = to->strides[width_axis], from_step = from->strides[width_axis];
    switch (fov_depth_size(to->depth)) {
    case 1: copy_line(to_at, to_step, from_at, from_step, count, 1); break;
    case 2: copy_line(to_at, to_step, from_at, from_step, count, 2); break;
    case 4: copy_line(to_at, to_step, from_at, from_step, count, 4); break;
    default: copy_line(to_at, to_step, from_at, from_step, count, 8); break;
    }
}

void layout_gather(const array_layout *layout, void *packed)
{
    array_layout copy = *layout;
    layout_pack(&copy);
    copy_axes(&copy, packed, layout, layout->data, 0);
}

void layout_scatter(const array_layout *layout, void *packed)
{
    array_layout copy = *layout;
    layout_pack(&copy);
    copy_axes(layout, layout->data, &copy, packed, 0);
}
