// The CPU's loop for each kind of step, over a strip of elements.
#ifndef FOV_POINTWISE_LOOPS_H
#define FOV_POINTWISE_LOOPS_H

#include "core/isa.h"
#include "pointwise/steps.h"
#include "pointwise/table.h"

// Loops take whole blocks, so they have no tails whose answers could differ from their bodies'.
#define BLOCK 64

typedef struct loop_arguments {
    const void *in[MAX_OPERANDS];  // A lookup's second is its table.
    const step_number *numbers;
    int channels;  // Of the wide side of a spread or an `all`, and of a table.
    // Real work on f32 can read operands as u8, a bit for each, and saturate its result to u8.
    uint8_t byte_operands;
    bool byte_result;
    bool streams;  // out starts a line, and is written past the caches. See can_stream.
} loop_arguments;

// count is a multiple of BLOCK, and is of pixels where a loop tells channels apart. out may be one
// of the operands if their elements are equally large.
typedef void step_loop(void *out, const loop_arguments *arguments, int64_t count);

static inline bool can_stream(step_kind kind)
{
    return kind == STEP_CAST || kind == STEP_SCALE || kind == STEP_APPLY || kind == STEP_SELECT;
}

static inline bool can_convert_bytes(operation_work work, int depth)
{
    return (work == WORK_REAL || work == WORK_FLOAT) && depth == FOV_F32;
}

// By the operands' depth. Work on bits has only a loop for bytes.
typedef struct operation_loops {
    step_loop *of[OP_COUNT][FOV_F64 + 1];
    step_loop *by_hand_for_u8[OP_COUNT];  // Mostly NULL. Not for a threshold below 0.
} operation_loops;

// Those that only move elements go by the log2 of their size.
typedef struct moving_loops {
    step_loop *cast[FOV_DEPTH_COUNT][FOV_DEPTH_COUNT], *scale[FOV_F32 + 1][FOV_F32 + 1];
    step_loop *select[4], *spread[4], *lookup[2][4], *all;
    // Copies the whole lines past the caches, and the rest plainly. `fence` must follow.
    void (*stream)(uint8_t *to, const uint8_t *from, int64_t bytes);
    void (*fence)(void);
} moving_loops;

ISA_DECLARE(const operation_loops, fov_operation_loops);
ISA_DECLARE(const moving_loops, fov_moving_loops);

// The mask tells the compiler that there is no tail, and the pragma that overlap does no harm.
#if defined(__clang__)
#define NO_DEPENDENCE _Pragma("clang loop vectorize(assume_safety)")
#else
#define NO_DEPENDENCE _Pragma("GCC ivdep")
#endif
#define FOR_BLOCKS(i, count) NO_DEPENDENCE for (int64_t i = 0, end = (count) & -BLOCK; i < end; i++)

#endif
