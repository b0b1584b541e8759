// Merging the tallies of a group's threads, and then of an image's groups. Part of reduce.kernel.
#ifndef FOV_POINTWISE_REDUCE_MERGE_H
#define FOV_POINTWISE_REDUCE_MERGE_H

#include "pointwise/reduce/launch.h"

#define THREADS REDUCE_THREADS(HAS_SHUFFLE)
#define TERM_OF(index) term_of_tally(recipe_of(KIND), OUTPUT_CHANNELS_0, HAS_MASK, index)
#define FOR_EACH_TALLY(i)                                                                          \
    UNROLL                                                                                         \
    for (int i = 0; i < TALLIES; i++)                                                              \
        if (TERM_OF(i) != TERM_NONE)

// Makes `high` from `low` for a sum that fits in it.
DEVICE tally widened(int term, tally narrow)
{
    return term < TERM_LEAST ? integer_tally(narrow.low) : narrow;
}

DEVICE tally merged(int term, tally a, tally b)
{
    const tally both = merge_tallies(term, ELEMENT, a, b);
    return MANY_ELEMENTS ? both : widened(term, both);
}

#if HAS_SHUFFLE

#define SCRATCH_TALLIES (TALLIES * THREADS / WARP)

DEVICE tally merge_lanes(int term, tally mine, int lanes)
{
    UNROLL
    for (int step = lanes / 2; step > 0; step /= 2) {
        tally other = {__shfl_xor_sync(0xffffffffu, mine.low, step), 0};
        if (MANY_ELEMENTS || term >= TERM_LEAST)
            other.high = __shfl_xor_sync(0xffffffffu, mine.high, step);
        mine = merged(term, mine, other);
    }
    return mine;
}

// Leaves the whole group's tallies in its first MAX_CHANNELS_APART threads.
DEVICE void merge_group(tally *tallies, LOCAL tally *scratch)
{
    const int warps = THREADS / WARP;
    FOR_EACH_TALLY (i) {
        tallies[i] = merge_lanes(TERM_OF(i), tallies[i], WARP);
        if (thread_x() % WARP == 0)
            scratch[i * warps + thread_x() / WARP] = tallies[i];
    }
    group_barrier();
    if (thread_x() < WARP) {
        FOR_EACH_TALLY (i)
            tallies[i] = merge_lanes(TERM_OF(i), scratch[i * warps + thread_x() % warps], warps);
    }
}

// A word and its flag arrive together, so nothing needs a fence or an atomic, each of which would
// cost another trip to memory and back.
#define WORDS_OF(i) (MANY_ELEMENTS || TERM_OF(i) >= TERM_LEAST ? 4 : 2)
#define FOR_EACH_WORD(i, w)                                                                        \
    UNROLL                                                                                         \
    for (int w = 0; w < WORDS_OF(i); w++)
#define MAIL(i, w) mailbox[(4 * (i) + (w)) * MAX_PARTS + part]
#define POSTED ((uint64_t)1 << 32)

DEVICE void post_part(const tally *tallies, volatile uint64_t *mailbox, int part)
{
    FOR_EACH_TALLY (i)
        FOR_EACH_WORD (i, w)
            MAIL(i, w) =
                POSTED | (uint32_t)((w < 2 ? tallies[i].low : tallies[i].high) >> w % 2 * 32);
}

// Waits for the part, and leaves its words at 0 for the next launch.
DEVICE void merge_part(tally *tallies, volatile uint64_t *mailbox, int part)
{
    uint64_t words[TALLIES][4] = {{0}}, all;
    do {
        all = POSTED;
        FOR_EACH_TALLY (i)
            FOR_EACH_WORD (i, w)
                all &= words[i][w] = MAIL(i, w);
    } while (!all);
    FOR_EACH_TALLY (i) {
        const tally found = {(int64_t)(words[i][1] << 32 | (uint32_t)words[i][0]),
                             (int64_t)(words[i][3] << 32 | (uint32_t)words[i][2])};
        tallies[i] = merged(TERM_OF(i), tallies[i], found);
        FOR_EACH_WORD (i, w)
            MAIL(i, w) = 0;
    }
}

#else

#define SCRATCH_TALLIES THREADS
#define FAN_IN 16

DEVICE tally merge_stored(int term, LOCAL const tally *first, int step)
{
    tally all = first[0];
    for (int i = 1; i < FAN_IN; i++)
        all = merged(term, all, first[i * step]);
    return all;
}

DEVICE void merge_group(tally *tallies, LOCAL tally *scratch)
{
    FOR_EACH_TALLY (i) {
        scratch[thread_x()] = tallies[i];
        group_barrier();
        if (thread_x() < FAN_IN)
            scratch[thread_x()] = merge_stored(TERM_OF(i), scratch + thread_x(), FAN_IN);
        group_barrier();
        if (thread_x() < MAX_CHANNELS_APART)
            tallies[i] = merge_stored(TERM_OF(i), scratch, 1);
        group_barrier();
    }
}

DEVICE void post_part(const tally *tallies, GLOBAL uint64_t *parts, int part)
{
    FOR_EACH_TALLY (i)
        ((GLOBAL tally *)parts)[i * MAX_PARTS + part] = tallies[i];
}

DEVICE void merge_part(tally *tallies, GLOBAL uint64_t *parts, int part)
{
    FOR_EACH_TALLY (i)
        tallies[i] = merged(TERM_OF(i), tallies[i], ((GLOBAL tally *)parts)[i * MAX_PARTS + part]);
}

#endif

DEVICE void empty_tallies(tally *tallies)
{
    UNROLL
    for (int i = 0; i < TALLIES; i++)
        tallies[i] = empty_tally(TERM_OF(i));
}

// As merge_group, for what an image's groups have posted. The order is theirs, not that of arrival.
DEVICE void merge_parts(tally *tallies, GLOBAL uint64_t *parts, int count, int image,
                        LOCAL tally *scratch)
{
    empty_tallies(tallies);
    for (int part = thread_x(); part < count; part += THREADS)
        merge_part(tallies, parts, image * count + part);
    group_barrier();
    merge_group(tallies, scratch);
}

#endif
