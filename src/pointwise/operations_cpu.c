// A loop for each row of operations.h and each depth that it works in, for the compiler to
// vectorise.
#include "pointwise/arithmetic.h"
#include "pointwise/blocks_cpu.h"

#define RESULT_EXACT(depth) TYPE_OF(depth)
#define RESULT_TEST(depth) uint8_t
#define RESULT_REAL(depth) TYPE_OF(depth)
#define RESULT_FLOAT(depth) TYPE_OF(depth)
#define RESULT_BITS(depth) TYPE_OF(depth)

// X for each depth that a work has loops for. Real work takes NARROW for those under 32 bits.
#define DEPTHS_FLOAT(X, NARROW, ...) X(5, __VA_ARGS__) X(6, __VA_ARGS__)
#define DEPTHS_BITS(X, NARROW, ...) X(0, __VA_ARGS__)
// clang-format off
#define DEPTHS_REAL(X, NARROW, ...)                                                                \
    NARROW(0, __VA_ARGS__) NARROW(1, __VA_ARGS__) NARROW(2, __VA_ARGS__) NARROW(3, __VA_ARGS__)    \
    X(4, __VA_ARGS__) DEPTHS_FLOAT(X, X, __VA_ARGS__)
// clang-format on
#define DEPTHS_EXACT(X, NARROW, ...) DEPTHS_REAL(X, X, __VA_ARGS__)
#define DEPTHS_TEST DEPTHS_EXACT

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

#define LOAD_BLOCK(name, index)                                                                    \
    float name##s[BLOCK];                                                                          \
    load_block((fov_depth)DEPTH, in[index] + first, name##s);

#define LOOP_BY_BLOCKS(depth, name, work, images, numbers, body)                                   \
    static void name##_in_##depth(void *out, const loop_arguments *arguments, int64_t count)       \
    {                                                                                              \
        enum {                                                                                     \
            DEPTH = depth                                                                          \
        };                                                                                         \
        typedef float W;                                                                           \
        const TYPE_OF(depth) *const in[] = {arguments->in[0], arguments->in[1], arguments->in[2],  \
                                            arguments->in[3]};                                     \
        FOR_NAMES(READ_NUMBER, numbers)                                                            \
        for (int64_t first = 0; first < count; first += BLOCK) {                                   \
            FOR_NAMES(LOAD_BLOCK, images)                                                          \
            float results[BLOCK];                                                                  \
            for (int i = 0; i < BLOCK; i++) {                                                      \
                FOR_NAMES(READ_ELEMENT, images)                                                    \
                results[i] = body;                                                                 \
            }                                                                                      \
            store_block(depth, (TYPE_OF(depth) *)out + first, results);                            \
        }                                                                                          \
    }

#define LOOPS(name, work, rule, images, numbers, body)                                             \
    DEPTHS_##work(LOOP, LOOP_BY_BLOCKS, name, work, images, numbers, body)

ALL_OPERATIONS(LOOPS)

// The commonest calls of all, which the compiler would widen to 16 bits and back.
typedef uint8_t bytes __attribute__((vector_size(sizeof(vi)), aligned(1), may_alias));

#define BYTE_LOOP(name, body)                                                                      \
    static void name##_bytes(void *out, const loop_arguments *arguments, int64_t count)            \
    {                                                                                              \
        const bytes *as = arguments->in[0], *bs = arguments->in[1];                                \
        for (int64_t i = 0; i < count / (int64_t)sizeof(bytes); i++) {                             \
            const bytes a = as[i], b = bs[i];                                                      \
            ((bytes *)out)[i] = body;                                                              \
        }                                                                                          \
    }

BYTE_LOOP(add, (a + b) | (bytes)(a + b < a))
BYTE_LOOP(subtract, (a - b) & (bytes)(a > b))
BYTE_LOOP(absdiff, ((a - b) ^ (bytes)(a < b)) - (bytes)(a < b))

#define ENTRY(depth, name) [depth] = name##_in_##depth,
#define ENTRIES(name, work, ...) [OP_##name] = {DEPTHS_##work(ENTRY, ENTRY, name)},

const operation_loops ISA_SYMBOL(fov_operation_loops) = {
    .of = {ALL_OPERATIONS(ENTRIES)},
    .by_hand_for_u8 =
        {[OP_add] = add_bytes, [OP_subtract] = subtract_bytes, [OP_absdiff] = absdiff_bytes},
};
