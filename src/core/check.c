#include "core/check.h"

#include <stdio.h>
#include <stdlib.h>

// Keeps all arithmetic on offsets far from overflow.
#define MAX_BYTES 0x1p48
// Kernels step through a batch with an int, by up to 65535 at a time.
#define MAX_GPU_BATCH (1 << 30)

// Bytes from a view's first pixel to its lowest byte, and to just past its highest.
typedef struct extent {
    int64_t low, high;
} extent;

static extent extent_of(const fov_image *image)
{
    const int64_t rows = (image->height - 1) * image->row_stride;
    const int64_t images = (image->batch - 1) * image->batch_stride;
    return (extent){MIN_OF(rows, 0) + MIN_OF(images, 0),
                    MAX_OF(rows, 0) + MAX_OF(images, 0) + fov_row_bytes(image)};
}

static bool within_limit(int64_t bytes, int64_t times)
{
    const double total = (double)bytes * (double)times;
    return total <= MAX_BYTES && total >= -MAX_BYTES;
}

fov_status fov_check_format(const fov_image *image, const char *name)
{
    if (!image)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", name);
    if (fov_depth_size(image->depth) == 0)
        return FAIL(FOV_ERR_DEPTH, "%s: %d is not a depth", name, (int)image->depth);
    if (image->width < 1 || image->height < 1 || image->batch < 1)
        return FAIL(FOV_ERR_SHAPE, "%s: is empty (%dx%d, batch of %d)", name, image->width,
                    image->height, image->batch);
    if (image->channels < 1 || image->channels > FOV_MAX_CHANNELS)
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, not 1 to %d", name, image->channels,
                    FOV_MAX_CHANNELS);
    if (!within_limit(fov_row_bytes(image), (int64_t)image->height * image->batch))
        return FAIL(FOV_ERR_SHAPE, "%s: is larger than 2^48 bytes", name);
    return FOV_OK;
}

fov_status fov_check_view(const fov_image *image, const char *name)
{
    TRY(fov_check_format(image, name));
    if (!image->buffer && !image->host)
        return FAIL(FOV_ERR_ARGUMENT, "%s: has no memory", name);
    if (!within_limit(image->offset, 1) || !within_limit(image->row_stride, image->height) ||
        !within_limit(image->batch_stride, image->batch))
        return FAIL(FOV_ERR_ARGUMENT, "%s: its offset or strides pass 2^48 bytes", name);

    const uint64_t steps = (uint64_t)image->row_stride | (uint64_t)image->batch_stride;
    if ((fov_image_address(image) | steps) & (fov_depth_size(image->depth) - 1))
        return FAIL(FOV_ERR_ARGUMENT, "%s: its address or strides are not aligned to %s elements",
                    name, fov_depth_name(image->depth));

    const extent reach = extent_of(image);
    if (image->buffer && (image->offset + reach.low < 0 ||
                          (uint64_t)(image->offset + reach.high) > image->buffer->size))
        return FAIL(FOV_ERR_ARGUMENT, "%s: reaches outside its buffer of %zu bytes", name,
                    image->buffer->size);
    return FOV_OK;
}

fov_status fov_check_input(const fov_queue *queue, const fov_image *image, const char *name)
{
    const fov_device *device = fov_queue_device(queue);
    TRY(fov_device_check(device));
    TRY(fov_check_view(image, name));
    if (fov_image_device(image) != device)
        return FAIL(FOV_ERR_DEVICE, "%s: is on %s, but the work runs on %s", name,
                    fov_image_device(image)->name, device->name);
    if (image->batch > MAX_GPU_BATCH && !fov_device_is_cpu(device))
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: is a batch of over 2^30, which only the CPU takes",
                    name);
    return FOV_OK;
}

fov_status fov_check_upload(const fov_queue *queue, const fov_image *image, const char *name)
{
    if (image && !fov_image_on_host(image))
        return fov_check_input(queue, image, name);
    TRY(fov_device_check(fov_queue_device(queue)));
    return fov_check_view(image, name);
}

static fov_status check_writable(const fov_image *image, const char *name)
{
    const int64_t row = fov_row_bytes(image);
    const int64_t down = llabs(image->row_stride), along = llabs(image->batch_stride);
    const bool rows_apart = image->height == 1 || down >= row;
    const bool images_stacked = image->batch == 1 || along >= (image->height - 1) * down + row;
    const bool images_side_by_side = along >= row && down >= (image->batch - 1) * along + row;
    if (!rows_apart || !(images_stacked || images_side_by_side))
        return FAIL(FOV_ERR_ARGUMENT, "%s: its rows overlap each other", name);
    return FOV_OK;
}

fov_status fov_check_output(const fov_queue *queue, const fov_image *image, const char *name)
{
    TRY(fov_check_input(queue, image, name));
    return check_writable(image, name);
}

fov_status fov_check_download(const fov_queue *queue, const fov_image *image, const char *name)
{
    TRY(fov_check_upload(queue, image, name));
    return check_writable(image, name);
}

fov_status fov_check_depth(const fov_image *image, const char *name, unsigned depth_bits)
{
    if (depth_bits & DEPTH_BIT(image->depth))
        return FOV_OK;
    char allowed[64] = "";
    size_t length = 0;
    for (fov_depth depth = 0; depth < FOV_DEPTH_COUNT; depth++)
        if (depth_bits & DEPTH_BIT(depth))
            length += (size_t)snprintf(allowed + length, sizeof allowed - length, "%s%s",
                                       length ? " or " : "", fov_depth_name(depth));
    return FAIL(FOV_ERR_DEPTH, "%s: is %s, but must be %s", name, fov_depth_name(image->depth),
                allowed);
}

fov_status fov_check_shape(const fov_image *image, const char *name, int width, int height,
                           int channels, int batch)
{
    if (image->width != width || image->height != height)
        return FAIL(FOV_ERR_SHAPE, "%s: is %dx%d, but must be %dx%d", name, image->width,
                    image->height, width, height);
    if (image->channels != channels)
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, but must have %d", name, image->channels,
                    channels);
    if (image->batch != batch)
        return FAIL(FOV_ERR_SHAPE, "%s: is a batch of %d, but must be of %d", name, image->batch,
                    batch);
    return FOV_OK;
}

static bool same_address_space(const fov_image *a, const fov_image *b)
{
    const fov_device *device = fov_image_device(a);
    return device == fov_image_device(b) &&
           (device->backend->memory_is_address || a->buffer == b->buffer);
}

bool fov_same_elements(const fov_image *a, const fov_image *b)
{
    return fov_image_address(a) == fov_image_address(b) && same_address_space(a, b) &&
           fov_depth_size(a->depth) == fov_depth_size(b->depth) &&
           fov_row_bytes(a) == fov_row_bytes(b) && a->height == b->height && a->batch == b->batch &&
           (a->height == 1 || a->row_stride == b->row_stride) &&
           (a->batch == 1 || a->batch_stride == b->batch_stride);
}

static int64_t gcd(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

// Every row of the view starts a multiple of this many bytes from its first.
static int64_t row_period(const fov_image *image)
{
    return gcd(image->height > 1 ? image->row_stride : 0,
               image->batch > 1 ? image->batch_stride : 0);
}

// b starts `distance` bytes after a. May say yes of views that interleave intricately.
static bool may_overlap(const fov_image *a, const fov_image *b, int64_t distance)
{
    const extent of_a = extent_of(a), of_b = extent_of(b);
    if (distance + of_b.low >= of_a.high || distance + of_b.high <= of_a.low)
        return false;

    // Views side by side in one parent interleave, but their rows never meet.
    const int64_t period = gcd(row_period(a), row_period(b));
    if (period == 0)
        return true;
    const int64_t phase = (distance % period + period) % period;
    return phase < fov_row_bytes(a) || phase + fov_row_bytes(b) > period;
}

// Batches cut from one parent step together, so each shift between their images is tried by itself.
static bool overlap(const fov_image *a, const fov_image *b, int64_t distance)
{
    if (!may_overlap(a, b, distance))
        return false;
    if (a->batch_stride != b->batch_stride)
        return true;
    fov_image one_a = *a, one_b = *b;
    one_a.batch = one_b.batch = 1;
    for (int64_t shift = 1 - a->batch; shift < b->batch; shift++)
        if (may_overlap(&one_a, &one_b, distance + shift * a->batch_stride))
            return true;
    return false;
}

fov_status fov_check_apart(const fov_image *output, const char *name, const fov_image *input,
                           const char *input_name)
{
    const int64_t distance = (int64_t)(fov_image_address(input) - fov_image_address(output));
    if (same_address_space(output, input) && overlap(output, input, distance))
        return FAIL(FOV_ERR_ARGUMENT, "%s: overlaps %s", name, input_name);
    return FOV_OK;
}
