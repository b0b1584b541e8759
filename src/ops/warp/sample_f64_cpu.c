// The samplers for f64.
#include "ops/warp/sample_cpu.h"

#define BLENDS_DOUBLES 1
typedef double real __attribute__((vector_size(8 * LANES)));
typedef int64_t real_mask __attribute__((vector_size(8 * LANES)));
#define real_of(value) __builtin_convertvector(value, real)

INLINE real real_select(vi mask, real if_set, real otherwise)
{
    const real_mask wide = __builtin_convertvector(mask, real_mask);
    return (real)((wide & (real_mask)if_set) | (~wide & (real_mask)otherwise));
}

INLINE real gather_taps(fov_depth depth, const uint8_t *base, const int32_t *offsets)
{
    (void)depth;
#define AT(lane) *(const double *)(base + offsets[lane])
#define FOUR(lane) AT(lane), AT(lane + 1), AT(lane + 2), AT(lane + 3)
#if LANES == 16
    return (real){FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
#elif LANES == 8
    return (real){FOUR(0), FOUR(4)};
#else
    return (real){FOUR(0)};
#endif
#undef AT
#undef FOUR
}

INLINE void scatter(const sample_run *run, uint8_t *to, real sums)
{
    for (int lane = 0; lane < LANES; lane++)
        *(double *)(to + lane * run->step) = sums[lane];
}

#include "ops/warp/channel_cpu.h"

CHANNEL_SAMPLER(BICUBIC)
CHANNEL_SAMPLER(GRID_LINEAR)
CHANNEL_SAMPLER(GRID_LANCZOS4)

sample_fn *ISA_SYMBOL(fov_f64_sampler)(int filter)
{
    switch (filter) {
    case FILTER_BICUBIC: return channel_BICUBIC;
    case FILTER_GRID_LINEAR: return channel_GRID_LINEAR;
    default: return channel_GRID_LANCZOS4;
    }
}
