// The loops of the steps that change an element's depth or its place.
#include "pointwise/arithmetic.h"
#include "pointwise/loops.h"
#include "simd/bytes.h"

#define LOOP(name) static void name(void *out, const loop_arguments *arguments, int64_t count)

#define UP_TO_F32(X, ...)                                                                          \
    X(0, __VA_ARGS__)                                                                              \
    X(1, __VA_ARGS__) X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(5, __VA_ARGS__)
#define FROM_UP_TO_F32(X, Y) X(0, Y) X(1, Y) X(2, Y) X(3, Y) X(4, Y) X(5, Y)
#define TO_F32(from, X) UP_TO_F32(X, from)
#define TO_F64(from, X) UP_TO_F32(X, from) X(6, from)
#define EACH_SCALE(X) FROM_UP_TO_F32(TO_F32, X)
#define EACH_CAST(X) FROM_UP_TO_F32(TO_F64, X) TO_F32(6, X)

#define CAST_LOOP(to, from)                                                                        \
    LOOP(cast_##from##_to_##to)                                                                    \
    {                                                                                              \
        const TYPE_OF(from) *in = arguments->in[0];                                                \
        FOR_BLOCKS (i, count)                                                                      \
            ((TYPE_OF(to) *)out)[i] = CAST(from, to, in[i]);                                       \
    }
EACH_CAST(CAST_LOOP)

#define SCALE_LOOP(to, from)                                                                       \
    LOOP(scale_##from##_to_##to)                                                                   \
    {                                                                                              \
        const TYPE_OF(from) *in = arguments->in[0];                                                \
        const float alpha = arguments->numbers[0].single, beta = arguments->numbers[1].single;     \
        FOR_BLOCKS (i, count)                                                                      \
            ((TYPE_OF(to) *)out)[i] = SCALE(from, to, in[i], alpha, beta);                         \
    }
EACH_SCALE(SCALE_LOOP)

LOOP(widen_halves)
{
    const uint16_t *in = arguments->in[0];
    for (int64_t i = 0; i < count; i += LANES)
        vf_store((float *)out + i, vf_load_f16(in + i));
}

LOOP(narrow_to_halves)
{
    const float *in = arguments->in[0];
    for (int64_t i = 0; i < count; i += LANES)
        vf_store_f16((uint16_t *)out + i, vf_load(in + i));
}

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

#define LOOKUP_LOOP(index_bits, bits)                                                              \
    LOOP(look_up_##index_bits##_to_##bits)                                                         \
    {                                                                                              \
        const uint##index_bits##_t *in = arguments->in[0];                                         \
        const uint##bits##_t *table = arguments->in[1];                                            \
        uint##bits##_t *to = out;                                                                  \
        if (arguments->channels == 1)                                                              \
            FOR_BLOCKS (i, count)                                                                  \
                to[i] = table[in[i]];                                                              \
        else                                                                                       \
            FOR_PIXELS(to[i * channels + c] = table[in[i * channels + c] * channels + c])          \
    }

#define LOOPS_OF_SIZE(bits)                                                                        \
    LOOP(select_##bits)                                                                            \
    {                                                                                              \
        const uint8_t *mask = arguments->in[0];                                                    \
        const uint##bits##_t *chosen = arguments->in[1], *otherwise = arguments->in[2];            \
        FOR_BLOCKS (i, count) {                                                                    \
            const uint##bits##_t if_set = chosen[i], if_clear = otherwise[i];                      \
            ((uint##bits##_t *)out)[i] = mask[i] ? if_set : if_clear;                              \
        }                                                                                          \
    }                                                                                              \
    LOOP(spread_##bits)                                                                            \
    {                                                                                              \
        const uint##bits##_t *in = arguments->in[0];                                               \
        FOR_PIXELS(((uint##bits##_t *)out)[i * channels + c] = in[i])                              \
    }                                                                                              \
    LOOKUP_LOOP(8, bits)                                                                           \
    LOOKUP_LOOP(16, bits)

LOOPS_OF_SIZE(8)
LOOPS_OF_SIZE(16)
LOOPS_OF_SIZE(32)
LOOPS_OF_SIZE(64)

INLINE void and_channels(uint8_t *out, const uint8_t *in, int channels, int64_t count)
{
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

#define CAST_ENTRY(to, from) [from][to] = cast_##from##_to_##to,
#define SCALE_ENTRY(to, from) [from][to] = scale_##from##_to_##to,
#define BY_SIZE(name)                                                                              \
    {                                                                                              \
        name##8, name##16, name##32, name##64                                                      \
    }

const moving_loops ISA_SYMBOL(fov_moving_loops) = {
    .cast = {[FOV_F16][FOV_F32] = widen_halves,
             [FOV_F32][FOV_F16] = narrow_to_halves,
             EACH_CAST(CAST_ENTRY)},
    .scale = {EACH_SCALE(SCALE_ENTRY)},
    .select = BY_SIZE(select_),
    .spread = BY_SIZE(spread_),
    .lookup = {BY_SIZE(look_up_8_to_), BY_SIZE(look_up_16_to_)},
    .all = all_channels,
};
