// The samplers that blend in floats, and those that pick. A lane is a pixel of dst.
#include "ops/warp/sample_cpu.h"

#include "simd/gather.h"

#define BLENDS_DOUBLES 0
typedef vf real;
#define real_of(value) (value)
#define real_select vf_select

// Element `index` of those that the words hold in each lane.
INLINE vf element_of(fov_depth depth, const vi *words, int index)
{
    if (depth == FOV_F32)
        return vf_from_bits(words[index]);
    if (depth == FOV_U8 && index % 4 && PICKS_ARE_FAST)  // The three upper picks give 0.
        return vf_from_int(
            vi_pick_bytes(words[index / 4], vi_count_from(0) % 4 * 4 + (index % 4 - 0x7f7f8000)));
    if (depth == FOV_U8)
        return vf_from_int(words[index / 4] >> index % 4 * 8 & 255);
    const vi half = words[index / 2] >> index % 2 * 16 & 0xffff;
    return vf_from_int(depth == FOV_S16 ? (half ^ 0x8000) - 0x8000 : half);
}

INLINE vf gather_taps(fov_depth depth, const uint8_t *base, const int32_t *offsets)
{
    vi word;
    vi_gather_words(base, offsets, 1, &word);
    return element_of(depth, &word, 0);
}

INLINE void spread(uint8_t *to, int step, const uint8_t *packed, int size)
{
    for (int lane = 0; lane < LANES; lane++)
        memcpy(to + lane * step, packed + lane * size, (size_t)size);
}

static void scatter(const sample_run *run, uint8_t *to, vf sums)
{
    vi packed;
    const int size = (int)depth_bytes(run->depth);
    vf_store_as(run->depth, run->step == size ? to : (uint8_t *)&packed,
                run->depth == FOV_U8 ? sums + run->bias : sums);
    if (run->step == size)
        return;
    if (size == 1)
        spread(to, run->step, (const uint8_t *)&packed, 1);
    else if (size == 2)
        spread(to, run->step, (const uint8_t *)&packed, 2);
    else
        spread(to, run->step, (const uint8_t *)&packed, 4);
}

#include "ops/warp/channel_cpu.h"

CHANNEL_SAMPLER(LERP)
CHANNEL_SAMPLER(BICUBIC)
CHANNEL_SAMPLER(GRID_LINEAR)
CHANNEL_SAMPLER(GRID_LANCZOS4)

static sample_fn *channel_sampler(int filter)
{
    switch (filter) {
    case FILTER_LERP: return channel_LERP;
    case FILTER_BICUBIC: return channel_BICUBIC;
    case FILTER_GRID_LINEAR: return channel_GRID_LINEAR;
    default: return channel_GRID_LANCZOS4;
    }
}

// Stores the low bytes of each lane without gaps.
INLINE void store_low_bytes(uint8_t *to, int bytes, vi pixels)
{
    if (bytes == 1) {
        vi_store_8(to, pixels);
    } else if (bytes == 2) {
        uint16_t halves[LANES];  // Pairs of bytes may lie at odd addresses.
        vi_store_16(halves, pixels);
        memcpy(to, halves, sizeof halves);
    } else if (bytes == 3) {
        vi_store_24(to, pixels);
    } else {
        memcpy(to, &pixels, sizeof pixels);
    }
}

INLINE void store_pixels(fov_depth depth, int channels, bool may_overshoot, const vf *sums,
                         uint8_t *to)
{
    typedef uint32_t words __attribute__((vector_size(sizeof(vi))));
    const int size = (int)depth_bytes(depth), per_word = 4 / size;
    const float low = depth == FOV_S16 ? INT16_MIN : 0;
    const float high = depth == FOV_U8 ? UINT8_MAX : depth == FOV_U16 ? UINT16_MAX : INT16_MAX;
    vi planes[4] = {0};
    FOR_PLANES (c, channels) {
        const vi value = depth == FOV_F32 ? vi_from_bits(sums[c])
                         : may_overshoot  ? vi_round_within(sums[c], low, high)
                                          : vi_round(sums[c]);
        planes[c / per_word] |= (vi)((words)value << c % per_word * size * 8);
    }
    if (channels <= per_word)
        store_low_bytes(to, channels * size, planes[0]);
    else
        vi_store_channels(to, channels / per_word, 4, planes);
}

#define ROW_WORDS(filter, pixel_bytes) CEIL_DIV(TAPS_OF(filter) * (pixel_bytes), 4)

INLINE void add_rows(const sample_run *run, int filter, fov_depth depth, int channels, int i,
                     int row, const tap_weights *weights, vf *sums)
{
    vi words[16];
    vi_gather_words(run->base + row * run->row_stride, run->offsets + i,
                    ROW_WORDS(filter, channels * (int)depth_bytes(depth)), words);
    FOR_PLANES (c, channels) {
        vf taps[MOST_TAPS];
        UNROLL
        for (int tap = 0; tap < TAPS_OF(filter); tap++)
            taps[tap] = element_of(depth, words, tap * channels + c);
        sums[c] = add_row(filter, depth == FOV_U8, weights, row, taps, 1, sums[c]);
    }
}

// Loads each pixel's row of taps at once, with all its channels.
INLINE void sample_pixels(const sample_run *given, int filter, fov_depth depth, int channels)
{
    const sample_run run = *given;
    for (int i = 0; i < run.count; i += LANES) {
        prefetch_later_row(&run, i, channels * (int)depth_bytes(depth));
        tap_weights weights;
        weigh(filter, depth == FOV_U8, run.table, vf_load(run.past_x + i), vf_load(run.past_y + i),
              &weights);
        vf sums[4] = {0};
        if (TAPS_OF(filter) == 2) {
            add_rows(&run, filter, depth, channels, i, 0, &weights, sums);
            add_rows(&run, filter, depth, channels, i, 1, &weights, sums);
        } else {
#pragma GCC unroll 1
            for (int row = 0; row < TAPS_OF(filter); row++)
                add_rows(&run, filter, depth, channels, i, row, &weights, sums);
        }
        if (depth == FOV_U8 && filter != FILTER_BICUBIC)
            FOR_PLANES (c, channels)
                sums[c] += run.bias;
        store_pixels(depth, channels, TAPS_OF(filter) > 2, sums,
                     run.out + i * channels * depth_bytes(depth));
    }
}

// clang-format off
#if defined(FOV_FOR_BASELINE)
#define PIXEL_SAMPLERS(X) X(LERP, U8, 3)
#else
#define PIXEL_SAMPLERS(X)                                                                          \
    X(LERP, U8, 1) X(LERP, U8, 2) X(LERP, U8, 3) X(LERP, U8, 4) X(LERP, U16, 1)                    \
    X(LERP, F32, 1) X(LERP, F32, 3) X(LERP, F32, 4)                                                \
    X(BICUBIC, U8, 1) X(BICUBIC, U8, 3) X(BICUBIC, U8, 4) X(BICUBIC, U16, 1)                       \
    X(BICUBIC, F32, 1) X(BICUBIC, F32, 3) X(BICUBIC, F32, 4)                                       \
    X(GRID_LINEAR, S16, 1) X(GRID_LINEAR, F32, 1) X(GRID_LINEAR, F32, 2)                           \
    X(GRID_LANCZOS4, U8, 1) X(GRID_LANCZOS4, U8, 3)
#endif
// clang-format on

#define DEFINE(filter, depth, channels)                                                            \
    static void filter##_##depth##_##channels(const sample_run *run)                               \
    {                                                                                              \
        sample_pixels(run, FILTER_##filter, FOV_##depth, channels);                                \
    }
PIXEL_SAMPLERS(DEFINE)

INLINE void pick(const sample_run *given, int bytes)
{
    const sample_run run = *given;
    for (int i = 0; i < run.count; i += LANES) {
        prefetch_later_row(&run, i, bytes);
        if (bytes <= 4 && run.step == bytes) {
            vi pixels;
            vi_gather_words(run.base, run.offsets + i, 1, &pixels);
            store_low_bytes(run.out + i * bytes, bytes, pixels);
            continue;
        }
#pragma GCC unroll 4
        for (int k = i; k < i + LANES; k++)
            memcpy(run.out + k * run.step, run.base + run.offsets[k], (size_t)bytes);
    }
}

#define PICKERS(X) X(16) X(12) X(8) X(6) X(4) X(3) X(2) X(1)
#define DEFINE_PICKER(bytes)                                                                       \
    static void pick_##bytes(const sample_run *run)                                                \
    {                                                                                              \
        pick(run, bytes);                                                                          \
    }
PICKERS(DEFINE_PICKER)

// Takes whole pixels of the usual sizes, and otherwise elements.
static sampler choose_picker(const fov_image *src)
{
    const int pixel = (int)fov_pixel_bytes(src), size = (int)depth_bytes(src->depth);
#define TRY_PICKER(bytes)                                                                          \
    if (bytes == size || (bytes == pixel && src->channels <= FOV_BORDER_VALUE_COUNT))              \
        return (sampler){pick_##bytes, bytes, MAX_OF(pixel, 4)};
    PICKERS(TRY_PICKER)
    __builtin_unreachable();
}

sampler ISA_SYMBOL(fov_choose_sampler)(const warp_plan *plan)
{
    const fov_image *src = plan->src;
    const int pixel = (int)fov_pixel_bytes(src), size = (int)depth_bytes(src->depth);
    if (plan->filter == FILTER_PICK)
        return choose_picker(src);

#define TRY_SAMPLER(name, type, count)                                                             \
    if (plan->filter == FILTER_##name && src->depth == FOV_##type && src->channels == count)       \
        return (sampler){name##_##type##_##count, pixel,                                           \
                         4 * GATHERED_WORDS(ROW_WORDS(FILTER_##name, pixel))};
    PIXEL_SAMPLERS(TRY_SAMPLER)

    return (sampler){src->depth == FOV_F64 ? ISA_SYMBOL(fov_f64_sampler)(plan->filter)
                                           : channel_sampler(plan->filter),
                     size, TAPS_OF(plan->filter) * pixel + MAX_OF(4 - size, 0)};
}
