// Conversions between colour spaces.
#ifndef FOVEAL_COLOR_H
#define FOVEAL_COLOR_H

#include <foveal/image.h>

// What an image's channels mean. Full scale is 255 for u8, 65535 for u16 and 1 for f32.
typedef enum fov_color {
    FOV_COLOR_BGR,  // Three channels, or four with alpha.
    FOV_COLOR_RGB,  // Likewise.
    FOV_COLOR_GRAY,
    FOV_COLOR_XYZ,
    FOV_COLOR_YCRCB,  // JPEG's: BT.601 over the full range, with chroma around half of full scale.
    FOV_COLOR_YUV,    // The same with analogue television's scales, and blue's difference first.

    // An f32 hue is in degrees. A turn in u8 is 180; for the FULL forms it is 256 on the way there
    // and 255 on the way back, as in OpenCV.
    FOV_COLOR_HSV,
    FOV_COLOR_HSV_FULL,
    FOV_COLOR_HLS,
    FOV_COLOR_HLS_FULL,

    // With the white of D65. In f32, L runs to 100. In u8 it runs to 255, a and b have 128 added,
    // and u and v span -134 to 220 and -140 to 122. BGR and RGB are taken as sRGB, and clamped to
    // full scale.
    FOV_COLOR_LAB,
    FOV_COLOR_LUV,
    FOV_COLOR_LINEAR_BGR,  // Without sRGB's curve; only to and from LAB and LUV.
    FOV_COLOR_LINEAR_RGB,

    // Video: BT.601 with luma from 16 to 235, and a U and a V for each 2x2 block, so width and
    // height are even. Encoding takes a block's chroma from its top left pixel, as OpenCV does.
    FOV_COLOR_NV12,  // A plane of Y, then one of U and V interleaved.
    FOV_COLOR_NV21,  // Y, then V and U interleaved.
    FOV_COLOR_I420,  // Y, U, V.
    FOV_COLOR_YV12,  // Y, V, U.
} fov_color;

// Converts src's colours, as cv::cvtColor. One of `from` and `to` is BGR or RGB, or the two are a
// LINEAR form and LAB or LUV, or they are video and GRAY. Both images have one depth. Alpha is kept
// where both have it, and is otherwise dropped, or added at full scale. Video is one channel with
// 3/2 of the picture's rows, in which the planes follow each other. Same bits on every device.
//
// Like OpenCV, we interpolate sRGB to f32 LAB in a grid, which leaves it up to 0.6 from the
// formula's value.
//
// dst may be src if their pixels have one size and neither is video, but may not otherwise overlap
// it. On a GPU, a queue's first conversion of each kind with LAB or LUV waits to upload a table.
// Returns FOV_ERR_SHAPE if channels, sizes or batches do not fit, FOV_ERR_DEPTH for another or
// unequal depth, and FOV_ERR_UNSUPPORTED for another pair of formats.
// Python: cv.cvtColor
// Depths: u8, u16, f32; u8, f32 with HSV, HLS, LAB or LUV; u8 with NV12, NV21, I420 or YV12.
// OpenCV: Exact, but within 1 for u8 from HSV or HLS, and 3e-7 of full scale for f32 from those and
//     for f32 GRAY, YCRCB and YUV. OpenCV's own floats, and its u8 HLS and LUV, change slightly in
//     the last pixels of a row, and IPP moves its HLS_FULL by 1.
// Differs: u8 from HSV or HLS is rounded. OpenCV truncates most of a row.
FOV_API fov_status fov_convert_color(fov_queue *queue, const fov_image *src, fov_color from,
                                     fov_color to, const fov_image *dst);

// The same for video in separate planes, as decoders give and encoders take it; the first is
// cv::cvtColorTwoPlane. `planes` is an array in the format's order: Y, and then at half its width
// and height one plane of two channels for NV12 and NV21, or two of one channel for I420 and YV12.
// Python: cv.cvtColorTwoPlane
// Depths: u8.
// OpenCV: Exact.
FOV_API fov_status fov_convert_color_from_planes(fov_queue *queue, const fov_image *planes,
                                                 fov_color from, fov_color to,
                                                 const fov_image *dst);
FOV_API fov_status fov_convert_color_to_planes(fov_queue *queue, const fov_image *src,
                                               fov_color from, fov_color to,
                                               const fov_image *planes);

#endif
