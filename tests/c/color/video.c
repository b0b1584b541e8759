#include "reference.h"

#include <math.h>

// A round goes one way, in one format, in one image or in planes.
#define VIDEO_ROUNDS 32

typedef struct video_case {
    fov_color video, rgb;
    shape size;
    bool is_interleaved, is_aligned;
} video_case;

// Where sample `which` of Y, U and V for pixel (x, y) is, in a packed frame.
static int64_t sample_place(const video_case *v, int index, int x, int y, int which)
{
    const int64_t area = (int64_t)v->size.width * v->size.height, frame = index * area / 2 * 3;
    const int64_t block = y / 2 * (v->size.width / 2) + x / 2;
    if (which == 0)
        return frame + y * v->size.width + x;
    const int order = (which == 2) != (v->video == FOV_COLOR_NV21 || v->video == FOV_COLOR_YV12);
    return frame + area + (v->is_interleaved ? 2 * block + order : block + order * area / 4);
}

static shape frame_shape(const video_case *v)
{
    return (shape){v->size.width, v->size.height / 2 * 3, 1, v->size.batch};
}

// BT.601's weights to three places, which OpenCV holds in 20 bits. Fills `picture` or `frame`.
static void ref_video(const video_case *v, bool encodes, const fov_image *picture,
                      const fov_image *frame)
{
    static const double forwards[3][3] = {
        {0.257, 0.504, 0.098}, {-0.148, -0.291, 0.439}, {0.439, -0.368, -0.071}};
    static const double back[3][3] = {
        {1.164, 0, 1.596}, {1.164, -0.391, -0.813}, {1.164, 2.018, 0}};
    const int width = v->size.width, height = v->size.height, channels = v->size.channels;
    for (int64_t i = 0; i < element_count(picture) / channels; i++) {
        const int x = (int)(i % width), y = (int)(i / width % height),
                  index = (int)(i / width / height);
        for (int out = 0; out < (encodes && (x | y) % 2 ? 1 : 3); out++) {
            double sum = 0;
            for (int in = 0; in < 3; in++) {
                const double sample = get_element(frame, sample_place(v, index, x, y, in));
                sum += encodes
                           ? forwards[out][in] *
                                 get_element(picture,
                                             i * channels + (v->rgb == FOV_COLOR_RGB ? in : 2 - in))
                           : back[out][in] * (in ? sample - 128 : fmax(sample - 16, 0));
            }
            if (encodes)
                set_element(frame, sample_place(v, index, x, y, out), sum + (out ? 128 : 16));
            else
                set_element(picture, i * channels + (v->rgb == FOV_COLOR_RGB ? out : 2 - out), sum);
        }
        if (!encodes && channels == 4)
            set_element(picture, 4 * i + 3, 255);
    }
}

// A view of one plane of a packed frame in host memory.
static fov_image plane_of(const video_case *v, const fov_image *frame, int which)
{
    fov_image plane = *frame;
    const int64_t area = (int64_t)v->size.width * v->size.height;
    plane.height = v->size.height;
    if (which == 0)
        return plane;
    plane.width /= 2;
    plane.height /= 2;
    plane.channels = v->is_interleaved ? 2 : 1;
    plane.row_stride = plane.width * plane.channels;
    plane.offset += area + (which - 1) * area / 4;
    return plane;
}

static void release_image(void *image)
{
    fov_image_release(image);
}

// A copy on the target, which is either packed, so that GPUs take wide pieces, or a random view.
static fov_image placed(test_case *t, const video_case *v, const fov_image *pixels)
{
    if (!v->is_aligned) {
        const fov_image packed = fetch(t, pixels);
        return roi_of(t, &packed);
    }
    fov_image *image = scratch(sizeof *image);
    REQUIRE_OK(fov_image_create_batch(t->device, pixels->width, pixels->height, pixels->channels,
                                      FOV_U8, pixels->batch, image));
    defer(release_image, image);
    REQUIRE_OK(fov_copy(t->queue, pixels, image));
    return *image;
}

static void convert_planes(test_case *t, const video_case *v, bool encodes,
                           const fov_image *picture, const fov_image *frame)
{
    const int count = v->is_interleaved ? 2 : 3;
    fov_image on_host[3], planes[3];
    for (int i = 0; i < count; i++) {
        on_host[i] = plane_of(v, frame, i);
        planes[i] = placed(t, v, &on_host[i]);
    }
    REQUIRE_OK(encodes
                   ? fov_convert_color_to_planes(t->queue, picture, v->rgb, v->video, planes)
                   : fov_convert_color_from_planes(t->queue, planes, v->video, v->rgb, picture));
    for (int i = 0; encodes && i < count; i++)
        REQUIRE_OK(fov_copy(t->queue, &planes[i], &on_host[i]));
}

TEST_ROUNDS(color_video_matches_reference, DEPTH_BIT(FOV_U8), VIDEO_ROUNDS)
{
    const bool encodes = t->round % 2, in_planes = t->round / 8 % 2;
    if (is_lesser_twin(t))
        return;
    if (wants_few_kernels(t) && t->round != 2 && t->round != 5 && t->round != 19 && t->round != 20)
        return;
    video_case v = {FOV_COLOR_NV12 + t->round / 2 % 4,
                    random_int(t, 0, 1) ? FOV_COLOR_RGB : FOV_COLOR_BGR, random_shape(t, 1),
                    .is_aligned = t->round >= 16};
    const int unit = v.is_aligned ? 4 << t->round / 2 % 3 : 2;
    v.is_interleaved = v.video <= FOV_COLOR_NV21;
    v.size = (shape){(v.size.width / unit | 1) * unit, ROUND_UP(MIN_OF(v.size.height, 22), 2),
                     random_int(t, 3, 4), v.size.batch};

    fov_image picture = random_image(t, v.size, FOV_U8),
              frame = random_image(t, frame_shape(&v), FOV_U8);
    const fov_image expected = host_image(encodes ? frame_shape(&v) : v.size, FOV_U8);
    ref_video(&v, encodes, encodes ? &picture : &expected, encodes ? &expected : &frame);
    picture = placed(t, &v, &picture);
    if (in_planes) {
        convert_planes(t, &v, encodes, &picture, &frame);
    } else {
        frame = placed(t, &v, &frame);
        REQUIRE_OK(encodes ? fov_convert_color(t->queue, &picture, v.rgb, v.video, &frame)
                           : fov_convert_color(t->queue, &frame, v.video, v.rgb, &picture));
    }
    expect_pixels(t, encodes ? &frame : &picture, &expected, 1);
    expect_same_everywhere(t, encodes ? &frame : &picture);
}

TEST_TARGETS(color_video_to_gray_is_its_luma)
{
    const fov_image pixels = random_image(t, (shape){14, 9, 1, 2}, FOV_U8),
                    src = roi_of(t, &pixels);
    const fov_image dst = guarded_roi(t, (shape){14, 6, 1, 2}, FOV_U8);
    fov_image luma;
    REQUIRE_OK(fov_image_crop(&pixels, 0, 0, 14, 6, &luma));
    REQUIRE_OK(fov_convert_color(t->queue, &src, FOV_COLOR_YV12, FOV_COLOR_GRAY, &dst));
    luma = fetch(t, &luma);
    expect_pixels(t, &dst, &luma, EXACT);
}

TEST(color_video_refuses_bad_arguments)
{
    const fov_image picture = host_image((shape){8, 4, 3, 1}, FOV_U8);
    const fov_image odd = host_image((shape){8, 5, 3, 1}, FOV_U8);
    const fov_image real = host_image((shape){8, 4, 3, 1}, FOV_F32);
    const fov_image frame = host_image((shape){8, 6, 1, 1}, FOV_U8);
    const fov_image luma = host_image((shape){8, 4, 1, 1}, FOV_U8);
    const fov_image chroma = host_image((shape){4, 2, 1, 1}, FOV_U8);
    const fov_image planes[] = {luma, chroma, chroma};

#define REFUSES(way, src, from, dst, to, status, text)                                             \
    REQUIRE_ERROR(fov_convert_##way(t->queue, src, FOV_COLOR_##from, FOV_COLOR_##to, dst), status, \
                  text)
    REFUSES(color, &odd, BGR, &frame, I420, FOV_ERR_SHAPE, "src: is 8x5, but 4:2:0");
    REFUSES(color, &luma, NV12, &picture, BGR, FOV_ERR_SHAPE, "src: is 8x4, but 4:2:0");
    REFUSES(color, &frame, NV12, &odd, BGR, FOV_ERR_SHAPE, "dst: is 8x5, but must be 8x4");
    REFUSES(color, &picture, NV12, &picture, BGR, FOV_ERR_SHAPE, "src: has 3 channels");
    REFUSES(color, &real, BGR, &frame, NV12, FOV_ERR_DEPTH, "src: is f32");
    REFUSES(color, &luma, GRAY, &frame, NV12, FOV_ERR_UNSUPPORTED, "from GRAY to NV12");
    REFUSES(color_from_planes, NULL, I420, &picture, BGR, FOV_ERR_ARGUMENT, "planes: is NULL");
    REFUSES(color_from_planes, planes, YUV, &picture, BGR, FOV_ERR_ARGUMENT, "from: is not a");
    REFUSES(color_from_planes, planes, NV12, &picture, BGR, FOV_ERR_SHAPE, "planes[1]: has 1");
    REFUSES(color_from_planes, planes, I420, &real, BGR, FOV_ERR_DEPTH, "dst: is f32");
    REFUSES(color_from_planes, planes, I420, &luma, GRAY, FOV_ERR_ARGUMENT, "overlaps planes[0]");
    REFUSES(color_to_planes, &odd, BGR, planes, I420, FOV_ERR_SHAPE, "src: is 8x5, but 4:2:0");
    REFUSES(color_to_planes, &picture, BGR, planes, I420, FOV_ERR_ARGUMENT, "planes[2]: overlaps");
}
