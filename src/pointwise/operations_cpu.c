// A loop for each row of operations.h and each depth that it works in, for the compiler to
// vectorise.
#include "pointwise/arithmetic.h"
#include "pointwise/loops.h"

#define RESULT_EXACT(depth) TYPE_OF(depth)
#define RESULT_TEST(depth) uint8_t
#define RESULT_REAL(depth) TYPE_OF(depth)
#define RESULT_FLOAT(depth) TYPE_OF(depth)
#define RESULT_BITS(depth) TYPE_OF(depth)

#define DEPTHS_FLOAT(X, ...) X(5, __VA_ARGS__) X(6, __VA_ARGS__)
#define DEPTHS_BITS(X, ...) X(0, __VA_ARGS__)
#define DEPTHS_EXACT(X, ...)                                                                       \
    X(0, __VA_ARGS__)                                                                              \
    X(1, __VA_ARGS__)                                                                              \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) DEPTHS_FLOAT(X, __VA_ARGS__)
#define DEPTHS_TEST DEPTHS_EXACT
#define DEPTHS_REAL DEPTHS_EXACT

#define POINT_AT(name, index) const element *const name##s = arguments->in[index];
#define READ_ELEMENT(name, index) const W name = name##s[i];
#define READ_NUMBER(name, index)                                                                   \
    const W name = (W)0.5 == 0      ? (W)arguments->numbers[index].integer                         \
                   : sizeof(W) == 4 ? (W)arguments->numbers[index].single                          \
                                    : (W)arguments->numbers[index].real;

#define LOOP(depth, name, work, images, numbers, body)                                             \
    static void name##_in_##depth(void *out, const loop_arguments *arguments, int64_t count)       \
    {                                                                                              \
        enum {                                                                                     \
            DEPTH = depth                                                                          \
        };                                                                                         \
        typedef TYPE_OF(depth) element;                                                            \
        typedef WORK_TYPE(work, depth) W;                                                          \
        FOR_NAMES(POINT_AT, images)                                                                \
        FOR_NAMES(READ_NUMBER, numbers)                                                            \
        FOR_BLOCKS (i, count) {                                                                    \
            FOR_NAMES(READ_ELEMENT, images)                                                        \
            const W result = (W)(body);                                                            \
            ((RESULT_##work(depth) *)out)[i] = LEAVE(work, depth, result);                         \
        }                                                                                          \
    }
#define LOOPS(name, work, rule, images, numbers, body)                                             \
    DEPTHS_##work(LOOP, name, work, images, numbers, body)

ALL_OPERATIONS(LOOPS)

#define ENTRY(depth, name) [depth] = name##_in_##depth,
#define ENTRIES(name, work, ...) [OP_##name] = {DEPTHS_##work(ENTRY, name)},

const operation_loops ISA_SYMBOL(fov_operation_loops) = {{ALL_OPERATIONS(ENTRIES)}};
