// Filters: each pixel of dst comes from a window of src around it.
//
// src and dst have one size, channel count and batch count. dst may be src, at the cost of a copy,
// but may not overlap it otherwise. Weights and structuring elements are in host memory, row after
// row, and are done with on return. params may be NULL. Results have the same bits on every device,
// NaN's payload aside.
//
// A window's sides are 1 to FOV_FILTER_MAX_SIDE, and may exceed the image's. Each returns
// FOV_ERR_ARGUMENT for another size or an anchor outside the window, and FOV_ERR_UNSUPPORTED for
// over 2^26 rows or elements in a row, or for sums in f64 on a device without doubles. A GPU
// compiles a kernel for each new small window, but not for new weights.
//
// Depths: u8, u16, s16, f32, f64 to u8, u16, s16, s32, f32, f64.
// OpenCV: Exact.
// Differs: A view is filtered as its copy would be. In C++, OpenCV reads the pixels around it.
// Differs: BORDER_WRAP works where OpenCV refuses it.
// Differs: A pixel whose weight is 0 has no part in a sum, even if it is infinite or NaN. In OpenCV
//     that depends on the filter.
#ifndef FOVEAL_FILTER_H
#define FOVEAL_FILTER_H

#include <foveal/border.h>

#define FOV_FILTER_MAX_SIDE 32767
#define FOV_FILTER_MAX_AREA (1 << 20)  // Of a window with a weight or a flag for each pixel.

typedef struct fov_filter_params {
    size_t size;        // Set by FOV_PARAMS.
    fov_border border;  // The default is REFLECT_101. A constant border is 0.
    const int *anchor;  // x and y of the result's place in the window. The default is its centre.
} fov_filter_params;

// As cv::GaussianBlur. A side is odd, or 0 to follow from its sigma. A sigma of 0 follows from its
// side, but for sigma_y, which then is sigma_x. u8 and u16 are exact in OpenCV's fixed point, which
// for most u16 windows takes sums in f64.
// Python: cv.GaussianBlur
// Depths: u8, u16, s16, f32, f64.
// OpenCV: u8 and u16 exact, others close.
FOV_API fov_status fov_gaussian_blur(fov_queue *queue, const fov_image *src, int width, int height,
                                     double sigma_x, double sigma_y, const fov_image *dst,
                                     const fov_filter_params *params);

// The rest of the linear filters saturate to dst's depth. Whole weights on integers give exact
// sums. Other sums are in f32, or in f64 if src or dst is.

// The window's mean and its sum, as cv::boxFilter. s32 and f32 are summed in f64.
// Python: cv.blur, cv.boxFilter
// Depths: u8, u16, s16, s32, f32, f64 to u8, u16, s16, s32, f32, f64.
// OpenCV: Exact, but close for f64 and for means of s32. Other means of integers, except those of
//     up to 256 u8, are close in the last few elements of a row.
// Differs: A sum of floats recovers once a NaN or a huge value has left the window. OpenCV spreads
//     it on.
FOV_API fov_status fov_box_blur(fov_queue *queue, const fov_image *src, int width, int height,
                                const fov_image *dst, const fov_filter_params *params);
FOV_API fov_status fov_box_sum(fov_queue *queue, const fov_image *src, int width, int height,
                               const fov_image *dst, const fov_filter_params *params);

// Correlation plus delta, as cv::sepFilter2D and cv::filter2D.
// Python: cv.sepFilter2D, cv.filter2D
// OpenCV: Close.
FOV_API fov_status fov_separable_filter(fov_queue *queue, const fov_image *src,
                                        const double *across, int width, const double *down,
                                        int height, double delta, const fov_image *dst,
                                        const fov_filter_params *params);
FOV_API fov_status fov_filter_2d(fov_queue *queue, const fov_image *src, const double *weights,
                                 int width, int height, double delta, const fov_image *dst,
                                 const fov_filter_params *params);

#define FOV_SCHARR (-1)  // As a derivative's size: 3, with Scharr's weights.
#define FOV_FILTER_MAX_DERIVATIVE 31

// A derivative of order dx across and dy down, times scale, plus delta. size is odd and over both
// orders, or 1 for three taps and no smoothing.
// Python: cv.Sobel, cv.Scharr
// OpenCV: Unscaled integers exact, others close.
FOV_API fov_status fov_sobel(fov_queue *queue, const fov_image *src, int dx, int dy, int size,
                             double scale, double delta, const fov_image *dst,
                             const fov_filter_params *params);
FOV_API fov_status fov_scharr(fov_queue *queue, const fov_image *src, int dx, int dy, double scale,
                              double delta, const fov_image *dst, const fov_filter_params *params);
// The sum of the two second derivatives of this size.
// Python: cv.Laplacian
// OpenCV: Unscaled integers exact, others close.
FOV_API fov_status fov_laplacian(fov_queue *queue, const fov_image *src, int size, double scale,
                                 double delta, const fov_image *dst,
                                 const fov_filter_params *params);

typedef struct fov_morphology_params {
    size_t size;        // Set by FOV_PARAMS.
    fov_border border;  // The default is CONSTANT.
    // FOV_BORDER_VALUE_COUNT numbers. By default a constant never wins.
    const double *border_value;
    const int *anchor;  // As for other filters.
    int iterations;     // 0 means 1.
} fov_morphology_params;

// The least and the greatest pixel where the element is not 0. A NULL element is a full rectangle.
// Python: cv.erode, cv.dilate
// Depths: u8, u16, s16, f32, f64.
// Differs: NaN never wins. In OpenCV it wins in some places.
// Differs: An element that is all 0 is refused. OpenCV takes its top left pixel.
FOV_API fov_status fov_erode(fov_queue *queue, const fov_image *src, const uint8_t *element,
                             int width, int height, const fov_image *dst,
                             const fov_morphology_params *params);
FOV_API fov_status fov_dilate(fov_queue *queue, const fov_image *src, const uint8_t *element,
                              int width, int height, const fov_image *dst,
                              const fov_morphology_params *params);

// The median of a square of 1, 3 or 5, repeating the edges. A window that holds NaN gives one of
// its pixels. Larger sizes return FOV_ERR_UNSUPPORTED.
// Python: cv.medianBlur
// Depths: u8, u16, s16, f32, f64.
FOV_API fov_status fov_median_blur(fov_queue *queue, const fov_image *src, int size,
                                   const fov_image *dst);

// Writes `size` weights that add up to 1, as cv::getGaussianKernel.
// Python: cv.getGaussianKernel
// OpenCV: 1e-15.
FOV_API fov_status fov_gaussian_weights(int size, double sigma, double *weights);

// Writes one axis of fov_sobel's weights, as cv::getDerivKernels, and how many there are.
// Python: cv.getDerivKernels
FOV_API fov_status fov_derivative_weights(int order, int size, bool normalize,
                                          double weights[FOV_FILTER_MAX_DERIVATIVE], int *count);

typedef enum fov_element_shape {
    FOV_ELEMENT_RECTANGLE,
    FOV_ELEMENT_CROSS,
    FOV_ELEMENT_ELLIPSE,
    FOV_ELEMENT_DIAMOND,
} fov_element_shape;

// Writes width * height of 0 or 1, as cv::getStructuringElement. A cross meets at the anchor, which
// may be NULL.
// Python: cv.getStructuringElement
FOV_API fov_status fov_structuring_element(fov_element_shape shape, int width, int height,
                                           const int *anchor, uint8_t *element);

#endif
