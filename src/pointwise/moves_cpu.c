// The loops of the steps that change an element's depth or its place.
#include "simd/channels.h"  // First, as it has a parameter called step.

#include "pointwise/arithmetic.h"
#include "pointwise/blocks_cpu.h"

#define LOOP(name) static void name(void *out, const loop_arguments *arguments, int64_t count)

#define UP_TO_F32(X, ...)                                                                          \
    X(0, __VA_ARGS__)                                                                              \
    X(1, __VA_ARGS__) X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(5, __VA_ARGS__)
#define FROM_UP_TO_F32(X, Y) X(0, Y) X(1, Y) X(2, Y) X(3, Y) X(4, Y) X(5, Y)
#define TO_F32(from, X) UP_TO_F32(X, from)
#define TO_F64(from, X) UP_TO_F32(X, from) X(6, from)
#define EACH_SCALE(X) FROM_UP_TO_F32(TO_F32, X)
#define EACH_CAST(X) FROM_UP_TO_F32(TO_F64, X) TO_F32(6, X)

INLINE void through_floats(fov_depth from, fov_depth to, bool scales, void *out,
                           loop_arguments given, int64_t count)
{
    const float alpha = scales ? given.numbers[0].single : 1;
    const float beta = scales ? given.numbers[1].single : 0;
    FOR_EACH_BLOCK (first, count) {
        any_block room;
        const float *block =
            as_floats(from, find_block(depth_bytes(from), given.in[0], first), &room);
        UNROLL_BLOCK
        for (int i = 0; scales && i < BLOCK; i += LANES)
            vf_store(room.floats + i, vf_fma(vf_load(block + i), vf_set(alpha), vf_set(beta)));
        write_floats(to, given.streams, (uint8_t *)out + first * depth_bytes(to),
                     scales ? room.floats : block);
    }
}

#define CAST_LOOP(to, from)                                                                        \
    LOOP(cast_##from##_to_##to)                                                                    \
    {                                                                                              \
        const loop_arguments given = *arguments;                                                   \
        if ((from == FOV_F32 && to != FOV_F64) || (to == FOV_F32 && from != FOV_F64))              \
            through_floats(from, to, false, out, given, count);                                    \
        else                                                                                       \
            FOR_EACH_BLOCK (first, count) {                                                        \
                const TYPE_OF(from) *in = find_block(sizeof *in, given.in[0], first);              \
                WRITE_BLOCK(TYPE_OF(to), given.streams, (TYPE_OF(to) *)out + first, i,             \
                            CAST(from, to, in[i]))                                                 \
            }                                                                                      \
    }
EACH_CAST(CAST_LOOP)
CAST_LOOP(5, 7)
CAST_LOOP(7, 5)

#define SCALE_LOOP(to, from)                                                                       \
    LOOP(scale_##from##_to_##to)                                                                   \
    {                                                                                              \
        through_floats(from, to, true, out, *arguments, count);                                    \
    }
EACH_SCALE(SCALE_LOOP)

// With a constant count of channels the compiler vectorises by shuffles.
#define WITH_CHANNELS(statement)                                                                   \
    switch (arguments->channels) {                                                                 \
    case 2: {                                                                                      \
        const int channels = 2;                                                                    \
        statement;                                                                                 \
        break;                                                                                     \
    }                                                                                              \
    case 3: {                                                                                      \
        const int channels = 3;                                                                    \
        statement;                                                                                 \
        break;                                                                                     \
    }                                                                                              \
    case 4: {                                                                                      \
        const int channels = 4;                                                                    \
        statement;                                                                                 \
        break;                                                                                     \
    }                                                                                              \
    default: {                                                                                     \
        const int channels = arguments->channels;                                                  \
        statement;                                                                                 \
    }                                                                                              \
    }
#define FOR_PIXELS(statement)                                                                      \
    WITH_CHANNELS(FOR_BLOCKS (i, count) for (int c = 0; c < channels; c++) statement)

// Each sixteenth of the table is one shuffle, which gives 0 for indices that lie below it. Indices
// above it get a wrong byte, which the next sixteenth cancels by holding its difference.
static void look_up_bytes(uint8_t *out, const uint8_t *in, const uint8_t *table, int64_t count)
{
    typedef uint8_t bytes __attribute__((vector_size(sizeof(vi))));
    typedef int8_t signed_bytes __attribute__((vector_size(sizeof(vi))));
    const int32_t in_every_piece[PIECES] = {0};
    vi parts[16];
    for (int k = 0; k < 16; k++)
        parts[k] = vi_load_pieces(table + 16 * k, in_every_piece);
    for (int k = 15; k > 0; k--)
        parts[k] ^= k == 8 ? vi_set(0) : parts[k - 1];

    for (int64_t i = 0; i < count; i += (int64_t)sizeof(bytes)) {
        bytes index;
        memcpy(&index, in + i, sizeof index);
        vi low = vi_set(0), high = low;
        UNROLL
        for (int k = 0; k < 8; k++) {
            const vi picks = (vi)(((index & 0x7f) - (uint8_t)(16 * k)) & 0x8f);
            low ^= vi_pick_bytes(parts[k], picks);
            high ^= vi_pick_bytes(parts[8 + k], picks);
        }
        const vi found = low ^ ((low ^ high) & (vi)((signed_bytes)index < 0));
        memcpy(out + i, &found, sizeof found);
    }
}

#define LOOKUP_LOOP(index_bits, bits)                                                              \
    LOOP(look_up_##index_bits##_to_##bits)                                                         \
    {                                                                                              \
        const uint##index_bits##_t *in = arguments->in[0];                                         \
        const uint##bits##_t *table = arguments->in[1];                                            \
        uint##bits##_t *to = out;                                                                  \
        if (arguments->channels == 1 && index_bits + bits == 16 && PICKS_ARE_FAST)                 \
            look_up_bytes(out, arguments->in[0], arguments->in[1], count);                         \
        else if (arguments->channels == 1)                                                         \
            FOR_BLOCKS (i, count)                                                                  \
                to[i] = table[in[i]];                                                              \
        else                                                                                       \
            FOR_PIXELS(to[i * channels + c] = table[in[i * channels + c] * channels + c])          \
    }

INLINE void spread_to_three(uint8_t *out, const uint8_t *in, int size, int64_t count)
{
    for (int64_t at = 0; at < count * size; at += (int64_t)sizeof(vi)) {
        vi plane;
        memcpy(&plane, in + at, sizeof plane);
        vi_store_channels(out + 3 * at, 3, size, (vi[]){plane, plane, plane});
    }
}

#define LOOPS_OF_SIZE(bits)                                                                        \
    INLINE uint##bits##_t either_##bits(bool condition, uint##bits##_t if_set,                     \
                                        uint##bits##_t otherwise)                                  \
    {                                                                                              \
        return condition ? if_set : otherwise;                                                     \
    }                                                                                              \
    LOOP(select_##bits)                                                                            \
    {                                                                                              \
        const loop_arguments given = *arguments;                                                   \
        typedef uint##bits##_t word;                                                               \
        FOR_EACH_BLOCK (first, count) {                                                            \
            const uint8_t *mask = find_block(1, given.in[0], first);                               \
            const word *chosen = find_block(sizeof(word), given.in[1], first);                     \
            const word *otherwise = find_block(sizeof(word), given.in[2], first);                  \
            WRITE_BLOCK(word, given.streams, (word *)out + first, i,                               \
                        either_##bits(mask[i], chosen[i], otherwise[i]))                           \
        }                                                                                          \
    }                                                                                              \
    LOOP(spread_##bits)                                                                            \
    {                                                                                              \
        const uint##bits##_t *in = arguments->in[0];                                               \
        if (arguments->channels == 3 && bits < 64 && PICKS_ARE_FAST)                               \
            spread_to_three(out, arguments->in[0], bits / 8, count);                               \
        else                                                                                       \
            FOR_PIXELS(((uint##bits##_t *)out)[i * channels + c] = in[i])                          \
    }                                                                                              \
    LOOKUP_LOOP(8, bits)                                                                           \
    LOOKUP_LOOP(16, bits)

LOOPS_OF_SIZE(8)
LOOPS_OF_SIZE(16)
LOOPS_OF_SIZE(32)
LOOPS_OF_SIZE(64)

INLINE void and_channels(uint8_t *out, const uint8_t *in, int channels, int64_t count)
{
    if (channels >= 2 && channels <= 4 && PICKS_ARE_FAST) {
        for (int64_t i = 0; i < count; i += (int64_t)sizeof(vi)) {
            vi planes[4] = {[2] = vi_set(-1), vi_set(-1)};
            vi_load_channels(in + i * channels, channels, 1, planes);
            const vi all = planes[0] & planes[1] & planes[2] & planes[3];
            memcpy(out + i, &all, sizeof all);
        }
        return;
    }
    FOR_BLOCKS (i, count) {
        uint8_t all = in[i * channels];
        for (int c = 1; c < channels; c++)
            all &= in[i * channels + c];
        out[i] = all;
    }
}

LOOP(all_channels)
{
    WITH_CHANNELS(and_channels(out, arguments->in[0], channels, count))
}

static void fence(void)
{
    vi_stream_fence();
}

#define CAST_ENTRY(to, from) [from][to] = cast_##from##_to_##to,
#define SCALE_ENTRY(to, from) [from][to] = scale_##from##_to_##to,
#define BY_SIZE(name)                                                                              \
    {                                                                                              \
        name##8, name##16, name##32, name##64                                                      \
    }

const moving_loops ISA_SYMBOL(fov_moving_loops) = {
    .cast =
        {[FOV_F16][FOV_F32] = cast_7_to_5, [FOV_F32][FOV_F16] = cast_5_to_7, EACH_CAST(CAST_ENTRY)},
    .scale = {EACH_SCALE(SCALE_ENTRY)},
    .select = BY_SIZE(select_),
    .spread = BY_SIZE(spread_),
    .lookup = {BY_SIZE(look_up_8_to_), BY_SIZE(look_up_16_to_)},
    .all = all_channels,
    .stream = stream_bytes,
    .fence = fence,
};
