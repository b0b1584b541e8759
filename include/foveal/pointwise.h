// Operations on each element by itself. program.h chains them into one pass.
//
// Operands and dst have one size, channel count and batch count, and any depths. The result is
// saturated to dst's depth: integers round half to even, and NaN becomes 0. Any operand may be a
// scalar. dst may be an operand, if their depths are equally large, but may not overlap one
// otherwise. params may be NULL. Results have the same bits on every device, NaN's payload aside.
//
// Each works in the narrowest of s32, f32 and f64 that its depths allow; f16 is widened to f32.
// Those marked "real" work in f32, or in f64 if an operand or dst is s32 or f64. Work in f64
// returns FOV_ERR_UNSUPPORTED on a device without doubles.
//
// Depths: all to all.
// OpenCV: Exact.
// Differs: A result past s32, such as u16 50000 * 47000 or 3e9 to u8, saturates. OpenCV wraps, or
//     gives the least value.
#ifndef FOVEAL_POINTWISE_H
#define FOVEAL_POINTWISE_H

#include <foveal/image.h>

#define FOV_MAX_SCALAR 4

// An operand with the same value in every pixel: one number for all channels, or one for each of up
// to FOV_MAX_SCALAR. It points at the numbers, and has no size.
//     fov_add(queue, &image, FOV_SCALAR(10, 20, 30), &image, NULL);
#define FOV_SCALAR(...)                                                                            \
    (&(const fov_image){.host = (double[]){__VA_ARGS__},                                           \
                        .channels = sizeof((double[]){__VA_ARGS__}) / sizeof(double),              \
                        .depth = FOV_F64})
FOV_API fov_image fov_scalar(const double *numbers, int count);

typedef struct fov_pointwise_params {
    size_t size;            // Set by FOV_PARAMS.
    const fov_image *mask;  // u8, with one channel or dst's. dst is kept where it is 0.
} fov_pointwise_params;

// src * alpha + beta, as cv::Mat::convertTo: one fused multiply-add, in f64 if either side is f64
// or both are s32, and else in f32.
// Python: foveal.convert
// OpenCV: Not in cv2, so it is held against arithmetic.
FOV_API fov_status fov_convert(fov_queue *queue, const fov_image *src, double alpha, double beta,
                               const fov_image *dst, const fov_pointwise_params *params);
// |src * alpha + beta|. Real.
// Python: cv.convertScaleAbs
FOV_API fov_status fov_scale_abs(fov_queue *queue, const fov_image *src, double alpha, double beta,
                                 const fov_image *dst, const fov_pointwise_params *params);

// Beside integers a scalar is rounded first, so u8 1 + 2.5 is 3. With s32, the first three wrap.
// min and max give b if either is NaN.
// Python: cv.add, cv.subtract, cv.absdiff, cv.min, cv.max
// OpenCV: Exact. A sum or difference of a float and an integer, into an integer: 1.
// Differs: In Python, the sum of the arrays [200] and [100] is the array [255]. cv2 takes them for
//     scalars.
FOV_API fov_status fov_add(fov_queue *queue, const fov_image *a, const fov_image *b,
                           const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_subtract(fov_queue *queue, const fov_image *a, const fov_image *b,
                                const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_absdiff(fov_queue *queue, const fov_image *a, const fov_image *b,
                               const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_min(fov_queue *queue, const fov_image *a, const fov_image *b,
                           const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_max(fov_queue *queue, const fov_image *a, const fov_image *b,
                           const fov_image *dst, const fov_pointwise_params *params);

// scale * a * b, and a * scale / b, which is 0 where b is 0 if dst holds integers. Real.
// Python: cv.multiply, cv.divide
// OpenCV: Exact. With a scale, a scalar or another depth: integers 1, f32 2e-7, f64 1e-16.
// Differs: x / 0 into integers is always 0. With a scalar or mixed depths, OpenCV often gives the
//     least value.
FOV_API fov_status fov_multiply(fov_queue *queue, const fov_image *a, const fov_image *b,
                                double scale, const fov_image *dst,
                                const fov_pointwise_params *params);
FOV_API fov_status fov_divide(fov_queue *queue, const fov_image *a, const fov_image *b,
                              double scale, const fov_image *dst,
                              const fov_pointwise_params *params);

// a * alpha + b * beta + gamma. Real.
// Python: cv.addWeighted
// OpenCV: Integers 1, f32 2e-7, f64 exact.
FOV_API fov_status fov_add_weighted(fov_queue *queue, const fov_image *a, const fov_image *b,
                                    double alpha, double beta, double gamma, const fov_image *dst,
                                    const fov_pointwise_params *params);

// a * alpha + b. Real.
// Python: cv.scaleAdd
FOV_API fov_status fov_scale_add(fov_queue *queue, const fov_image *a, const fov_image *b,
                                 double alpha, const fov_image *dst,
                                 const fov_pointwise_params *params);
// (a * weight_a + b * weight_b) / (weight_a + weight_b + 1e-5). Weights have one channel. Real.
// Python: cv.blendLinear
FOV_API fov_status fov_blend_linear(fov_queue *queue, const fov_image *a, const fov_image *b,
                                    const fov_image *weight_a, const fov_image *weight_b,
                                    const fov_image *dst, const fov_pointwise_params *params);

// total + src, total + src * src, total + a * b, and total * (1 - alpha) + src * alpha. Real.
// To accumulate, pass one image as total and dst.
// Python: cv.accumulate, cv.accumulateSquare, cv.accumulateProduct, cv.accumulateWeighted
// OpenCV: Sums exact. Squares and products: f32 9e-8, f64 2e-16. Weighted: f32 2e-6, f64 2e-16.
FOV_API fov_status fov_accumulate(fov_queue *queue, const fov_image *src, const fov_image *total,
                                  const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_accumulate_square(fov_queue *queue, const fov_image *src,
                                         const fov_image *total, const fov_image *dst,
                                         const fov_pointwise_params *params);
FOV_API fov_status fov_accumulate_product(fov_queue *queue, const fov_image *a, const fov_image *b,
                                          const fov_image *total, const fov_image *dst,
                                          const fov_pointwise_params *params);
FOV_API fov_status fov_accumulate_weighted(fov_queue *queue, const fov_image *src,
                                           const fov_image *total, double alpha,
                                           const fov_image *dst,
                                           const fov_pointwise_params *params);

// On the elements' bits, so all images need one depth. A scalar is saturated to it.
// fov_assign is OpenCV's copyTo and setTo.
// Python: cv.copyTo, foveal.set_to, cv.bitwise_not, cv.bitwise_and, cv.bitwise_or, cv.bitwise_xor
// Depths: all.
FOV_API fov_status fov_assign(fov_queue *queue, const fov_image *src, const fov_image *dst,
                              const fov_pointwise_params *params);
FOV_API fov_status fov_bitwise_not(fov_queue *queue, const fov_image *src, const fov_image *dst,
                                   const fov_pointwise_params *params);
FOV_API fov_status fov_bitwise_and(fov_queue *queue, const fov_image *a, const fov_image *b,
                                   const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_bitwise_or(fov_queue *queue, const fov_image *a, const fov_image *b,
                                  const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_bitwise_xor(fov_queue *queue, const fov_image *a, const fov_image *b,
                                   const fov_image *dst, const fov_pointwise_params *params);

// 255 where true and 0 elsewhere; dst is u8. Integers meet a scalar as it is, and f32 meets it
// rounded to f32. NaN is unequal to everything.
// Python: cv.compare
// Depths: all to u8.
// Differs: CMP_NE gives 255 for NaN, and OpenCV 0.
FOV_API fov_status fov_equal(fov_queue *queue, const fov_image *a, const fov_image *b,
                             const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_not_equal(fov_queue *queue, const fov_image *a, const fov_image *b,
                                 const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_less(fov_queue *queue, const fov_image *a, const fov_image *b,
                            const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_less_equal(fov_queue *queue, const fov_image *a, const fov_image *b,
                                  const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_greater(fov_queue *queue, const fov_image *a, const fov_image *b,
                               const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_greater_equal(fov_queue *queue, const fov_image *a, const fov_image *b,
                                     const fov_image *dst, const fov_pointwise_params *params);
// low <= src <= high in all channels; dst is u8 with one. Beside integers, scalars are rounded.
// Python: cv.inRange
// Depths: all to u8.
FOV_API fov_status fov_in_range(fov_queue *queue, const fov_image *src, const fov_image *low,
                                const fov_image *high, const fov_image *dst,
                                const fov_pointwise_params *params);

//                      binary   binary_inv   trunc   tozero   tozero_inv
//   where src > level  high     0            level   src      0
//   elsewhere          0        high         src     0        src
// For integers, level is rounded down and high to the nearest. reduce.h can choose a level.
// Python: cv.threshold
// Differs: THRESH_TRUNC of s16 at a level below -32768 gives -32768, and OpenCV 0.
FOV_API fov_status fov_threshold_binary(fov_queue *queue, const fov_image *src, double level,
                                        double high, const fov_image *dst,
                                        const fov_pointwise_params *params);
FOV_API fov_status fov_threshold_binary_inv(fov_queue *queue, const fov_image *src, double level,
                                            double high, const fov_image *dst,
                                            const fov_pointwise_params *params);
FOV_API fov_status fov_threshold_trunc(fov_queue *queue, const fov_image *src, double level,
                                       const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_threshold_tozero(fov_queue *queue, const fov_image *src, double level,
                                        const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_threshold_tozero_inv(fov_queue *queue, const fov_image *src, double level,
                                            const fov_image *dst,
                                            const fov_pointwise_params *params);

// Real. Special values are as in C's functions, but any NaN gives magnitude a NaN. It does not
// overflow on the way. Errors are within 2 units in the last place, or for pow that times
// 1 + |power * log(src)|; a negative whole power may give 0 for a subnormal result.
// Python: cv.exp, cv.log, cv.sqrt, cv.pow, cv.magnitude
// OpenCV: sqrt, and powers from 0 to 5, are exact. Other powers: f32 1e-6, f64 4e-15. The rest: f32
//     1e-7, f64 2e-16.
// Differs: log of 0, -1 and infinity is -infinity, NaN and infinity, and exp of NaN is NaN. Without
//     IPP, OpenCV gives finite numbers.
// Differs: The integers 2 and -2 to the power -1 give 0, as a half rounds to even. OpenCV gives 1
//     and -1.
// Differs: The f32 magnitude of (3e20, 4e20) is 5e20. OpenCV gives NaN in places.
FOV_API fov_status fov_exp(fov_queue *queue, const fov_image *src, const fov_image *dst,
                           const fov_pointwise_params *params);
FOV_API fov_status fov_log(fov_queue *queue, const fov_image *src, const fov_image *dst,
                           const fov_pointwise_params *params);
FOV_API fov_status fov_sqrt(fov_queue *queue, const fov_image *src, const fov_image *dst,
                            const fov_pointwise_params *params);
FOV_API fov_status fov_pow(fov_queue *queue, const fov_image *src, double power,
                           const fov_image *dst, const fov_pointwise_params *params);
FOV_API fov_status fov_magnitude(fov_queue *queue, const fov_image *x, const fov_image *y,
                                 const fov_image *dst, const fov_pointwise_params *params);

// Real. `turn` is a full turn in the angle's unit, such as 360 or 2 pi. A phase is from 0 to just
// under it, and is 0 at the origin.
// Python: cv.phase
// OpenCV: 0.01 degrees, which is OpenCV's error.
// Differs: Just below the x axis a phase is under a full turn. OpenCV gives 360.
FOV_API fov_status fov_phase(fov_queue *queue, const fov_image *x, const fov_image *y, double turn,
                             const fov_image *dst, const fov_pointwise_params *params);

// magnitude times the angle's cosine, and times its sine. Real.
// OpenCV: As fov_polar_to_cart.
FOV_API fov_status fov_polar_x(fov_queue *queue, const fov_image *magnitude, const fov_image *angle,
                               double turn, const fov_image *dst,
                               const fov_pointwise_params *params);
FOV_API fov_status fov_polar_y(fov_queue *queue, const fov_image *magnitude, const fov_image *angle,
                               double turn, const fov_image *dst,
                               const fov_pointwise_params *params);

// Both coordinates in one pass. The two results may not overlap each other.
// Python: cv.cartToPolar, cv.polarToCart
// OpenCV: To polar, as fov_magnitude and fov_phase. Back: f32 3e-7, f64 5e-7.
FOV_API fov_status fov_cart_to_polar(fov_queue *queue, const fov_image *x, const fov_image *y,
                                     double turn, const fov_image *magnitude,
                                     const fov_image *angle);
FOV_API fov_status fov_polar_to_cart(fov_queue *queue, const fov_image *magnitude,
                                     const fov_image *angle, double turn, const fov_image *x,
                                     const fov_image *y);

// table[src], as cv::LUT. src is read as unsigned. table is one row of 256 or 65536 pixels with
// dst's depth, and one channel or src's. It serves the whole batch.
// Python: cv.LUT
// Depths: u8, s8, u16, s16 to all.
FOV_API fov_status fov_lookup(fov_queue *queue, const fov_image *src, const fov_image *table,
                              const fov_image *dst, const fov_pointwise_params *params);

// The operations above that take images, then numbers, and end in one dst, by name: for bindings,
// parsers and programs. Owned by the library, which may append fields.
typedef struct fov_operation {
    const char *name;  // The function's, without fov_.
    int image_count, number_count;
    const char *const *argument_names;  // The images', then the numbers'.
} fov_operation;

// NULL past the last one, and for an unknown name.
FOV_API const fov_operation *fov_operation_at(int index);
FOV_API const fov_operation *fov_operation_find(const char *name);

FOV_API fov_status fov_apply(fov_queue *queue, const fov_operation *operation,
                             const fov_image *const *images, const double *numbers,
                             const fov_image *dst, const fov_pointwise_params *params);

#endif
