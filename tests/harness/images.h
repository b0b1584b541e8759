// Random numbers, images and comparisons for tests. Part of harness.h.
#ifndef FOV_TESTS_IMAGES_H
#define FOV_TESTS_IMAGES_H

uint64_t random_bits(test_case *t);
int random_int(test_case *t, int low, int high);  // Both ends included.
double random_real(test_case *t, double low, double high);

typedef struct shape {
    int width, height, channels, batch;
} shape;

// Mostly small and odd, now and then large enough for several threads and groups.
shape random_shape(test_case *t, int max_channels);

static inline shape shape_of(const fov_image *image)
{
    return (shape){image->width, image->height, image->channels, image->batch};
}

// Packed and zeroed, in host memory.
fov_image host_image(shape size, fov_depth depth);
fov_image filled_image(shape size, fov_depth depth, double value);  // The same, of one value.

// In host memory: integers over their whole range, floats of many magnitudes.
fov_image random_image(test_case *t, shape size, fov_depth depth);

// Views on the target with a random offset and strides, among random guard bytes that must survive
// the case. One holds a host image's pixels, one random_image's, and one more guard bytes.
fov_image roi_of(test_case *t, const fov_image *pixels);
fov_image aligned_roi_of(test_case *t, const fov_image *pixels);  // Rows start at multiples of 16.
fov_image random_roi(test_case *t, shape size, fov_depth depth);
fov_image guarded_roi(test_case *t, shape size, fov_depth depth);

// A packed copy in host memory.
fov_image fetch(test_case *t, const fov_image *image);

// Elements of a host image, counted in memory order through the batch. Setting one rounds half to
// even and saturates.
int64_t element_count(const fov_image *image);
double get_element(const fov_image *image, int64_t index);
void set_element(const fov_image *image, int64_t index, double value);

#define EXACT 0.0

// Each element is within tolerance of the host image's. NaN equals NaN; -0 is not exactly +0.
#define expect_pixels(t, got, expected, tolerance)                                                 \
    expect_pixels_at(__FILE__, __LINE__, t, got, expected, tolerance)
void expect_pixels_at(const char *file, int line, test_case *t, const fov_image *got,
                      const fov_image *expected, double tolerance);

// The image has the same bits as it had at this point on the targets before this one.
#define expect_same_everywhere(t, image) expect_same_everywhere_at(__FILE__, __LINE__, t, image)
void expect_same_everywhere_at(const char *file, int line, test_case *t, const fov_image *image);

#endif
