// The table of pointwise operations. A row gives fov_NAME, its CPU loops, its GPU source, and its
// place in programs and in `foveal calc`.
//
//   X(name, work, rule, (images), (numbers), body)
//
// work picks the type W in which the body sees its images and numbers; arithmetic.h defines it.
//   EXACT   an integer that cannot overflow, or the depth's own float
//   TEST    the same, and the result is a mask
//   REAL    float, or double for s32 and f64
//   FLOAT   the same, but other depths are converted first: for bodies that dwarf that cost
//   BITS    an unsigned integer with the element's bits
// rule names anything special in how build.c treats the arguments.
#ifndef FOV_POINTWISE_OPERATIONS_H
#define FOV_POINTWISE_OPERATIONS_H

// clang-format off
#define OPERATIONS(X)                                                                              \
    X(convert, FLOAT, CONVERT, (src), (alpha, beta), fma_of(src, alpha, beta))                     \
    X(scale_abs, REAL, PLAIN, (src), (alpha, beta), abs_of(fma_of(src, alpha, beta)))              \
                                                                                                   \
    X(add, EXACT, PLAIN, (a, b), (), wrapping(a, +, b))                                            \
    X(subtract, EXACT, PLAIN, (a, b), (), wrapping(a, -, b))                                       \
    X(absdiff, EXACT, PLAIN, (a, b), (),                                                           \
      IS_INTEGER ? wrapping(a > b ? a : b, -, a > b ? b : a) : abs_of(a - b))                      \
    X(min, EXACT, PLAIN, (a, b), (), a < b ? a : b)                                                \
    X(max, EXACT, PLAIN, (a, b), (), a > b ? a : b)                                                \
    X(multiply, REAL, PLAIN, (a, b), (scale), scale * a * b)                                       \
    X(divide, REAL, DIVIDE, (a, b), (scale),                                                       \
      IS_INTEGER && b == 0 ? 0 : quotient_of(a * scale, b))                                        \
                                                                                                   \
    X(add_weighted, REAL, PLAIN, (a, b), (alpha, beta, gamma),                                     \
      fma_of(a, alpha, fma_of(b, beta, gamma)))                                                    \
    X(scale_add, REAL, PLAIN, (a, b), (alpha), fma_of(a, alpha, b))                                \
    X(blend_linear, FLOAT, BLEND, (a, b, weight_a, weight_b), (),                                  \
      (a * weight_a + b * weight_b) / (weight_a + weight_b + 1e-5F))                               \
    X(accumulate, FLOAT, PLAIN, (src, total), (), total + src)                                     \
    X(accumulate_square, FLOAT, PLAIN, (src, total), (), fma_of(src, src, total))                  \
    X(accumulate_product, FLOAT, PLAIN, (a, b, total), (), fma_of(a, b, total))                    \
    X(accumulate_weighted, FLOAT, PLAIN, (src, total), (alpha),                                    \
      fma_of(total, 1 - alpha, src * alpha))                                                       \
                                                                                                   \
    X(assign, BITS, PLAIN, (src), (), src)                                                         \
    X(bitwise_not, BITS, PLAIN, (src), (), ~src)                                                   \
    X(bitwise_and, BITS, PLAIN, (a, b), (), a & b)                                                 \
    X(bitwise_or, BITS, PLAIN, (a, b), (), a | b)                                                  \
    X(bitwise_xor, BITS, PLAIN, (a, b), (), a ^ b)                                                 \
                                                                                                   \
    X(equal, TEST, EQUALITY, (a, b), (), a == b)                                                   \
    X(not_equal, TEST, EQUALITY, (a, b), (), a != b)                                               \
    X(less, TEST, CEIL_B, (a, b), (), a < b)                                                       \
    X(less_equal, TEST, FLOOR_B, (a, b), (), a <= b)                                               \
    X(greater, TEST, FLOOR_B, (a, b), (), a > b)                                                   \
    X(greater_equal, TEST, CEIL_B, (a, b), (), a >= b)                                             \
    X(in_range, TEST, ALL_CHANNELS, (src, low, high), (), (low <= src) & (src <= high))            \
                                                                                                   \
    X(threshold_binary, EXACT, LEVEL, (src), (level, high), src > level ? high : 0)                \
    X(threshold_binary_inv, EXACT, LEVEL, (src), (level, high), src > level ? 0 : high)            \
    X(threshold_trunc, EXACT, LEVEL, (src), (level), src > level ? level : src)                    \
    X(threshold_tozero, EXACT, LEVEL, (src), (level), src > level ? src : 0)                       \
    X(threshold_tozero_inv, EXACT, LEVEL, (src), (level), src > level ? 0 : src)                   \
                                                                                                   \
    X(exp, FLOAT, PLAIN, (src), (), BY_WIDTH(exp, (src)))                                          \
    X(log, FLOAT, PLAIN, (src), (), BY_WIDTH(log, (src)))                                          \
    X(sqrt, FLOAT, PLAIN, (src), (), sqrt_of(src))                                                 \
    X(pow, FLOAT, POWER, (src), (power), BY_WIDTH(pow, (src, power)))                              \
    X(magnitude, FLOAT, PLAIN, (x, y), (), BY_WIDTH(magnitude, (x, y)))                            \
    X(phase, FLOAT, PLAIN, (x, y), (turn), BY_WIDTH(phase, (x, y, turn)))                          \
    X(polar_x, FLOAT, PLAIN, (magnitude, angle), (turn), magnitude * BY_WIDTH(cos, (angle, turn))) \
    X(polar_y, FLOAT, PLAIN, (magnitude, angle), (turn), magnitude * BY_WIDTH(sin, (angle, turn)))

// Rows that only build.c uses.
#define INNER_OPERATIONS(X)                                                                        \
    X(divide_for_integers, FLOAT, PLAIN, (a, b), (scale), b == 0 ? 0 : a * scale / b)
// clang-format on

#define ALL_OPERATIONS(X) OPERATIONS(X) INNER_OPERATIONS(X)

// F(name, index) for each of a row's (images) or (numbers).
#define FOR_NAMES(F, names) FOR_NAMES_IN(F, UNWRAP names)
#define UNWRAP(...) __VA_ARGS__
#define FOR_NAMES_IN(F, ...) FOR_FOUR_NAMES(F, __VA_ARGS__, , , , )
#define FOR_FOUR_NAMES(F, a, b, c, d, ...)                                                         \
    IF_NAMED(F, a, 0) IF_NAMED(F, b, 1) IF_NAMED(F, c, 2) IF_NAMED(F, d, 3)
// Only an empty name pastes to UNNAMED, whose comma moves SKIP_NAME into second place.
#define IF_NAMED(F, name, index) SECOND_OF(UNNAMED##name, F, )(name, index)
#define UNNAMED , SKIP_NAME
#define SKIP_NAME(name, index)
#define SECOND_OF(...) SECOND_OF_THREE(__VA_ARGS__)
#define SECOND_OF_THREE(first, second, ...) second

#endif
