// The arithmetic of a pyramid's element, which the CPU and the GPU share. Taps are summed across,
// and those sums down. Floats are added in OpenCV's order, which at a row's ends is not what it is
// in the body.
#ifndef FOV_OPS_PYRAMID_PIXEL_H
#define FOV_OPS_PYRAMID_PIXEL_H

#include "gpu/dialect.h"

#define FIVE_TAPS(a, b, c, d, e) ((c)*6 + ((b) + (d)) * 4 + (a) + (e))
#define FIVE_ACROSS_IN_BODY(a, b, c, d, e) ((c)*6 + (((b) + (d)) * 4 + ((a) + (e))))
#define FIVE_DOWN_IN_BODY(a, b, c, d, e) (((b) + (d) + (c)) * 4 + ((a) + (e) + ((c) + (c))))

// Going up, a result lies on the source's pixel b or between it and c.
#define ON_A_PIXEL(a, b, c) ((a) + (b)*6 + (c))
#define ON_THE_FIRST(b, c) ((b)*6 + (c)*2)
#define ON_THE_LAST(a, b) ((a) + (b)*7)
#define BETWEEN_PIXELS(b, c) (((b) + (c)) * 4)

// The weights add up to 2^bits.
#define DOWN_BITS 8
#define UP_BITS 6
#define ROUND_INTEGER(number, sum, bits) ((number)((sum) + (1 << ((bits)-1))) >> (bits))
#define SCALE_FLOAT(number, sum, bits) ((sum) * (1.0F / (1 << (bits))))

// Going down, the body across is from dst's second pixel to across_end, and the body down is its
// elements before down_end.
typedef struct pyramid_body {
    int32_t across_end, down_end;
    int32_t
        ends_early;  // The last column is centred one pixel sooner: on src's last, not beyond it.
} pyramid_body;

#endif
