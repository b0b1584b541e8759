// Reading and writing elements as doubles, with arithmetic that shares nothing with the library's.
#include "harness/harness.h"

#include <math.h>

int64_t element_count(const fov_image *image)
{
    return fov_image_bytes(image) / depth_bytes(image->depth);
}

static void *element_at(const fov_image *image, int64_t index)
{
    const int64_t length = (int64_t)image->width * image->channels, row = index / length;
    return fov_row(image, row / image->height, row % image->height) +
           index % length * depth_bytes(image->depth);
}

static double decode_half(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return half >> 15 ? -size : size;
}

static uint16_t encode_half(double value)
{
    const int sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    const int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    const double code = (exponent + 14) * 1024 + nearbyint(ldexp(fabs(value), 10 - exponent));
    return (uint16_t)(sign | (int)fmin(code, 0x7c00));
}

double get_element(const fov_image *image, int64_t index)
{
    const void *at = element_at(image, index);
    switch (image->depth) {
    case FOV_U8: return *(const uint8_t *)at;
    case FOV_S8: return *(const int8_t *)at;
    case FOV_U16: return *(const uint16_t *)at;
    case FOV_S16: return *(const int16_t *)at;
    case FOV_S32: return *(const int32_t *)at;
    case FOV_F32: return *(const float *)at;
    case FOV_F64: return *(const double *)at;
    default: return decode_half(*(const uint16_t *)at);
    }
}

static double saturate(double value, double low, double high)
{
    return isnan(value) ? 0 : fmin(fmax(nearbyint(value), low), high);
}

void set_element(const fov_image *image, int64_t index, double value)
{
    void *at = element_at(image, index);
    switch (image->depth) {
    case FOV_U8: *(uint8_t *)at = (uint8_t)saturate(value, 0, UINT8_MAX); break;
    case FOV_S8: *(int8_t *)at = (int8_t)saturate(value, INT8_MIN, INT8_MAX); break;
    case FOV_U16: *(uint16_t *)at = (uint16_t)saturate(value, 0, UINT16_MAX); break;
    case FOV_S16: *(int16_t *)at = (int16_t)saturate(value, INT16_MIN, INT16_MAX); break;
    case FOV_S32: *(int32_t *)at = (int32_t)saturate(value, INT32_MIN, INT32_MAX); break;
    case FOV_F32: *(float *)at = (float)value; break;
    case FOV_F64: *(double *)at = value; break;
    case FOV_F16: *(uint16_t *)at = encode_half((float)value); break;  // Through f32, as OpenCV.
    }
}
