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

INLINE const void *read_block(fov_depth depth, bool widens, const void *in, int64_t first,
                              any_block *room)
{
    const void *block = find_block(depth_bytes(depth), in, first);
    return widens ? as_floats(depth, block, room) : block;
}

#define READ_BLOCK(name, index)                                                                    \
    any_block name##_room;                                                                         \
    const element *const name##s =                                                                 \
        converts && (given.byte_operands & 1 << (index))                                           \
            ? read_block(FOV_U8, true, given.in[index], first, &name##_room)                       \
            : read_block(stored, is_widened, given.in[index], first, &name##_room);
#define READ_ELEMENT(name, index) const W name = name##s[i];
#define READ_NUMBER(name, index)                                                                   \
    const W name = (W)0.5 == 0      ? (W)arguments->numbers[index].integer                         \
                   : sizeof(W) == 4 ? (W)arguments->numbers[index].single                          \
                                    : (W)arguments->numbers[index].real;

// Operands of `depth` are read as elements of `type`, which is that or f32.
#define LOOP_ON(type, FOR_ELEMENTS, depth, name, work, images, numbers, body)                      \
    static void name##_in_##depth(void *out, const loop_arguments *arguments, int64_t count)       \
    {                                                                                              \
        enum {                                                                                     \
            DEPTH = depth                                                                          \
        };                                                                                         \
        typedef TYPE_OF(type) element;                                                             \
        typedef WORK_TYPE(work, depth) W;                                                          \
        const loop_arguments given = *arguments;                                                   \
        const bool is_widened = type != depth, converts = can_convert_bytes(WORK_##work, depth);   \
        const bool narrows = is_widened || (converts && given.byte_result);                        \
        const fov_depth stored = depth, narrow = is_widened ? stored : FOV_U8;                     \
        const int64_t size = narrows ? depth_bytes(narrow) : (int64_t)sizeof(RESULT_##work(type)); \
        FOR_NAMES(READ_NUMBER, numbers)                                                            \
        FOR_EACH_BLOCK (first, count) {                                                            \
            FOR_NAMES(READ_BLOCK, images)                                                          \
            any_block room;                                                                        \
            void *place = (uint8_t *)out + first * size;                                           \
            RESULT_##work(type) *to = narrows ? &room : begin_block(given.streams, place, &room);  \
            FOR_ELEMENTS (i) {                                                                     \
                FOR_NAMES(READ_ELEMENT, images)                                                    \
                const W result = (W)(body);                                                        \
                to[i] = LEAVE(work, type, result);                                                 \
            }                                                                                      \
            if (narrows)                                                                           \
                write_floats(narrow, given.streams, place, room.floats);                           \
            else                                                                                   \
                end_block(given.streams, place, &room, sizeof *to);                                \
        }                                                                                          \
    }

// Unrolled whole, a block stays in registers between its conversions.
#define FOR_WHOLE_BLOCK(i) for (int i = 0; i < BLOCK; i++)
#define LOOP(depth, ...) LOOP_ON(depth, FOR_BLOCK, depth, __VA_ARGS__)
#define LOOP_ON_FLOATS(depth, ...) LOOP_ON(5, FOR_WHOLE_BLOCK, depth, __VA_ARGS__)
#define LOOPS(name, work, rule, images, numbers, body)                                             \
    DEPTHS_##work(LOOP, LOOP_ON_FLOATS, name, work, images, numbers, body)

ALL_OPERATIONS(LOOPS)

// The commonest calls of all, which the compiler would widen to 16 bits and back.
typedef uint8_t bytes __attribute__((vector_size(sizeof(vi)), aligned(1), may_alias));

#define READ_BYTES(name, index) const bytes *const name##s = find_block(1, given.in[index], first);
#define READ_VECTOR(name, index) const bytes name = name##s[i];
#define READ_SATURATED(name, index)                                                                \
    const bytes name =                                                                             \
        (uint8_t)round_small_int((small_int)given.numbers[index].integer, 0, UINT8_MAX) +          \
        (bytes){0};

#define BYTE_LOOP(name, images, numbers, body)                                                     \
    static void name##_bytes(void *out, const loop_arguments *arguments, int64_t count)            \
    {                                                                                              \
        const loop_arguments given = *arguments;                                                   \
        FOR_NAMES(READ_SATURATED, numbers)                                                         \
        FOR_EACH_BLOCK (first, count) {                                                            \
            FOR_NAMES(READ_BYTES, images)                                                          \
            vi line[BLOCK / sizeof(vi)];                                                           \
            UNROLL                                                                                 \
            for (size_t i = 0; i < COUNT_OF(line); i++) {                                          \
                FOR_NAMES(READ_VECTOR, images)                                                     \
                line[i] = (vi)(body);                                                              \
            }                                                                                      \
            copy_line((uint8_t *)out + first, (uint8_t *)line, given.streams);                     \
        }                                                                                          \
    }

#define BY_HAND(X)                                                                                 \
    X(add, (a, b), (), (a + b) | (bytes)(a + b < a))                                               \
    X(subtract, (a, b), (), (a - b) & (bytes)(a > b))                                              \
    X(absdiff, (a, b), (), ((a - b) ^ (bytes)(a < b)) - (bytes)(a < b))                            \
    X(threshold_binary, (src), (level, high), (bytes)(src > level) & high)                         \
    X(threshold_binary_inv, (src), (level, high), (bytes)(src <= level) & high)                    \
    X(threshold_trunc, (src), (level), src ^ ((bytes)(src > level) & (src ^ level)))               \
    X(threshold_tozero, (src), (level), (bytes)(src > level) & src)                                \
    X(threshold_tozero_inv, (src), (level), (bytes)(src <= level) & src)

BY_HAND(BYTE_LOOP)

#define BYTE_ENTRY(name, ...) [OP_##name] = name##_bytes,
#define ENTRY(depth, name) [depth] = name##_in_##depth,
#define ENTRIES(name, work, ...) [OP_##name] = {DEPTHS_##work(ENTRY, ENTRY, name)},

const operation_loops ISA_SYMBOL(fov_operation_loops) = {
    .of = {ALL_OPERATIONS(ENTRIES)},
    .by_hand_for_u8 = {BY_HAND(BYTE_ENTRY)},
};
