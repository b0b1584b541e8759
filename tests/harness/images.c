#include "harness/runner.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/prctl.h>

enum {
    GUARD_BYTES = 128
};

// A view, and what its whole buffer held at first.
typedef struct guarded_view {
    fov_image view, whole;
    uint8_t *original;
    struct guarded_view *next;
} guarded_view;

static guarded_view *guarded_views;
static view_layout chosen_layout;

void lay_out_views(view_layout layout, const test_target *targets, int count)
{
    chosen_layout = layout;
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // Or each sparse row would take a huge page.
    for (int i = 0; i < count; i++)
        fov_device_set_pool_limit(targets[i].device, 0);
}

// SplitMix64.
uint64_t random_bits(test_case *t)
{
    uint64_t bits = t->random_state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int random_int(test_case *t, int low, int high)
{
    return (int)(low + (int64_t)(random_bits(t) % (uint64_t)((int64_t)high - low + 1)));
}

double random_real(test_case *t, double low, double high)
{
    return low + (high - low) * (double)(random_bits(t) >> 11) * 0x1p-53;
}

shape random_shape(test_case *t, int max_channels)
{
    const bool large = t->round % 12 == 11;
    shape size;
    size.width = large ? random_int(t, 300, 1100) : random_int(t, 1, 70);
    size.height = large ? random_int(t, 70, 130) : random_int(t, 1, 19);
    size.channels = random_int(t, 1, max_channels);
    size.batch = random_int(t, 0, 3) ? 1 : random_int(t, 2, 3);
    return size;
}

fov_image host_image(shape size, fov_depth depth)
{
    fov_image image = fov_image_wrap(NULL, size.width, size.height, size.channels, depth, 0);
    image.batch = size.batch;
    image.batch_stride = image.row_stride * size.height;
    image.host = scratch((size_t)fov_image_bytes(&image));
    return image;
}

static void fill_with_noise(test_case *t, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        const uint64_t bits = random_bits(t);
        memcpy(bytes + i, &bits, MIN_OF(sizeof bits, size - i));
    }
}

fov_image filled_image(shape size, fov_depth depth, double value)
{
    const fov_image image = host_image(size, depth);
    for (int64_t i = 0; i < element_count(&image); i++)
        set_element(&image, i, value);
    return image;
}

fov_image random_image(test_case *t, shape size, fov_depth depth)
{
    const fov_image image = host_image(size, depth);
    if (!fov_depth_is_float(depth)) {
        fill_with_noise(t, image.host, (size_t)fov_image_bytes(&image));
        return image;
    }
    for (int64_t i = 0; i < element_count(&image); i++) {
        const int exponent = random_int(t, -4, 15);
        set_element(&image, i, ldexp(random_real(t, -1, 1), exponent));
    }
    return image;
}

// Views are packed, aligned with gaps, or anywhere at all, and some run backwards.
static fov_image random_layout(test_case *t, shape size, fov_depth depth, size_t *buffer_bytes)
{
    fov_image view = fov_image_wrap(NULL, size.width, size.height, size.channels, depth, 0);
    const int64_t element = depth_bytes(depth);
    view.batch = size.batch;
    view.offset = GUARD_BYTES + (random_int(t, 0, 2) ? random_int(t, 0, 17) * element : 0);
    const int gaps = random_int(t, 0, 2);
    if (gaps == 1)
        view.row_stride = ROUND_UP(view.row_stride + 1, 16);
    if (gaps == 2)
        view.row_stride += random_int(t, 1, 9) * element;
    view.batch_stride = view.row_stride * size.height + random_int(t, 0, 1) * 5 * element;
    *buffer_bytes = (size_t)(view.offset + view.batch_stride * size.batch + GUARD_BYTES);
    if (random_int(t, 0, 7) == 0) {
        view.offset += (size.height - 1) * view.row_stride;
        view.row_stride = -view.row_stride;
    }
    return view;
}

// The same view of a copy of its buffer.
static fov_image view_in(uint8_t *bytes, fov_image view)
{
    view.buffer = NULL;
    view.host = bytes;
    return view;
}

static void copy_rows(const fov_image *from, const fov_image *to)
{
    for (int index = 0; index < from->batch; index++)
        for (int y = 0; y < from->height; y++)
            memcpy(fov_row(to, index, y), fov_row(from, index, y), (size_t)fov_row_bytes(from));
}

static void release_view(void *thing)
{
    guarded_view *guarded = thing;
    guarded_views = guarded->next;
    fov_image_release(&guarded->whole);
}

static fov_image aligned_layout(test_case *t, shape size, fov_depth depth, size_t *buffer_bytes)
{
    fov_image view = fov_image_wrap(NULL, size.width, size.height, size.channels, depth, 0);
    view.batch = size.batch;
    view.offset = ROUND_UP(GUARD_BYTES, 16);
    view.row_stride = ROUND_UP(view.row_stride + random_int(t, 0, 1), 16);
    view.batch_stride = view.row_stride * size.height;
    *buffer_bytes = (size_t)(view.offset + view.batch_stride * size.batch + GUARD_BYTES);
    return view;
}

// Keeps the view's alignment.
static void cut_guards(fov_image *view, size_t *buffer_bytes)
{
    const int64_t rows = (view->height - 1) * view->row_stride;
    view->offset -= GUARD_BYTES;
    *buffer_bytes = (size_t)(view->offset + (view->batch - 1) * view->batch_stride +
                             MAX_OF(rows, 0) + fov_row_bytes(view));
}

static void release_buffer(void *buffer)
{
    fov_buffer_release(&(fov_buffer *){buffer});
}

// The same pixels with the same alignment, but with pages between the rows.
static fov_image spread_out(test_case *t, const fov_image *pixels)
{
    fov_image view = *pixels;
    const int64_t rows = (int64_t)view.height * view.batch, page = 4096;
    const int64_t gap = ROUND_UP((INT64_C(1) << 32) / MAX_OF(rows - 1, 1) + 1, page);
    view.row_stride += view.row_stride < 0 ? -gap : gap;
    view.batch_stride += gap * view.height;
    view.offset += view.row_stride < 0 ? gap * (view.height - 1) : rows == 1 ? gap : 0;
    size_t bytes;
    cut_guards(&view, &bytes);
    view.host = NULL;
    REQUIRE_OK(fov_buffer_create(t->device, bytes, &view.buffer));
    defer(release_buffer, view.buffer);
    REQUIRE_OK(fov_copy(t->queue, pixels, &view));
    return view;
}

static fov_image make_roi(test_case *t, shape size, fov_depth depth, const fov_image *pixels,
                          bool aligned)
{
    size_t bytes;
    guarded_view *guarded = scratch(sizeof *guarded);
    guarded->view = (aligned ? aligned_layout : random_layout)(t, size, depth, &bytes);
    if (chosen_layout == VIEWS_TIGHT)
        cut_guards(&guarded->view, &bytes);
    guarded->original = scratch(bytes);
    fill_with_noise(t, guarded->original, bytes);
    const fov_image inside = view_in(guarded->original, guarded->view);
    if (pixels)
        copy_rows(pixels, &inside);
    if (chosen_layout == VIEWS_SPARSE)
        return spread_out(t, &inside);

    REQUIRE_OK(fov_image_create(t->device, (int)bytes, 1, 1, FOV_U8, &guarded->whole));
    guarded->view.buffer = guarded->whole.buffer;
    guarded->next = guarded_views;
    guarded_views = guarded;
    defer(release_view, guarded);
    const fov_image original = fov_image_wrap(guarded->original, (int)bytes, 1, 1, FOV_U8, 0);
    REQUIRE_OK(fov_copy(t->queue, &original, &guarded->whole));
    return guarded->view;
}

fov_image roi_of(test_case *t, const fov_image *pixels)
{
    return make_roi(t, shape_of(pixels), pixels->depth, pixels, false);
}

fov_image aligned_roi_of(test_case *t, const fov_image *pixels)
{
    return make_roi(t, shape_of(pixels), pixels->depth, pixels, true);
}

fov_image random_roi(test_case *t, shape size, fov_depth depth)
{
    const fov_image pixels = random_image(t, size, depth);
    return roi_of(t, &pixels);
}

fov_image guarded_roi(test_case *t, shape size, fov_depth depth)
{
    return make_roi(t, size, depth, NULL, false);
}

fov_image fetch(test_case *t, const fov_image *image)
{
    const fov_image copy = host_image(shape_of(image), image->depth);
    REQUIRE_OK(fov_copy(t->queue, image, &copy));
    return copy;
}

void check_guards(test_case *t)
{
    for (const guarded_view *guarded = guarded_views; guarded; guarded = guarded->next) {
        uint8_t *now = fetch(t, &guarded->whole).host;
        const fov_image before = view_in(guarded->original, guarded->view);
        const fov_image after = view_in(now, guarded->view);
        copy_rows(&before, &after);
        for (int i = 0; i < guarded->whole.width; i++)
            if (now[i] != guarded->original[i])
                FAIL_TEST("a guard byte changed %" PRId64 " bytes from the start of a %dx%dx%d %s "
                          "view with row stride %" PRId64,
                          i - after.offset, after.width, after.height, after.channels,
                          fov_depth_name(after.depth), after.row_stride);
    }
}

static bool close_enough(double got, double expected, double tolerance)
{
    if (isnan(got) || isnan(expected))
        return isnan(got) && isnan(expected);
    if (got == expected)
        return tolerance > 0 || !signbit(got) == !signbit(expected);
    return fabs(got - expected) <= tolerance;
}

void expect_pixels_at(const char *file, int line, test_case *t, const fov_image *got,
                      const fov_image *expected, double tolerance)
{
    REQUIRE_OK(fov_check_same_shape(got, "got", expected));
    const fov_image result = fetch(t, got);
    const int64_t row = (int64_t)got->width * got->channels;
    for (int64_t i = 0; i < element_count(got) && !t->compile_only; i++)
        if (!close_enough(get_element(&result, i), get_element(expected, i), tolerance))
            fail_at(file, line,
                    "row %" PRId64 ", element %" PRId64 " of %dx%dx%d %s is %.17g, not %.17g",
                    i / row, i % row, got->width, got->height, got->channels,
                    fov_depth_name(got->depth), get_element(&result, i), get_element(expected, i));
}

void expect_same_everywhere_at(const char *file, int line, test_case *t, const fov_image *image)
{
    const fov_image result = fetch(t, image);
    test_case mixer = {0};
    for (int64_t i = 0; i < element_count(image); i++) {
        const double value = get_element(&result, i);
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        mixer.random_state ^= isnan(value) ? 1 : bits;
        mixer.random_state = random_bits(&mixer);
    }
    if (!t->compile_only && !agrees_with_first_target(mixer.random_state))
        fail_at(file, line, "the %dx%dx%d result differs from the first target's", image->width,
                image->height, image->channels);
}
