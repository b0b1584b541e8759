// What a kernel needs to evaluate a program. source.c writes these in front of the kernel's text:
//
//   CHANNELS                 1 if the program ignores them, and its units are elements
//   EACH_INPUT(X)            X(index, view, depth, channels) for each input but the tables
//   EACH_TABLE(X), EACH_OUTPUT(X)   the same; in a reduction, an output has no view
//   VIEWS, NUMBERS           how many there are, and at least 1
//   EVALUATE(IN, OUT)        statements that compute one unit. They read IN(index, channel), and
//                            assign to OUT(index, channel).
#ifndef FOV_POINTWISE_EVALUATE_H
#define FOV_POINTWISE_EVALUATE_H

#include "gpu/walk.h"
#include "pointwise/arithmetic.h"

#define IN_CHUNKS (CHANNELS <= 4)

#if IN_CHUNKS
#define FOR_EACH_CHANNEL                                                                           \
    UNROLL                                                                                         \
    for (int c = 0; c < CHANNELS; c++)
#else
#define FOR_EACH_CHANNEL for (int c = 0; c < CHANNELS; c++)
#endif

typedef struct program_views {
    gpu_view of[VIEWS];
} program_views;

typedef struct program_numbers {
    step_number at[NUMBERS];
} program_numbers;

// What every such kernel starts with. fov_program_arguments gives the values.
#define INPUT_PARAMETER(index, view, depth, channels) , GLOBAL const uint8_t *in##index
#define TABLE_PARAMETER(index, view, depth, channels)                                              \
    , GLOBAL const uint8_t *in##index, int64_t offset##index
#define PROGRAM_PARAMETERS                                                                         \
    gpu_walk walk, program_views views,                                                            \
        program_numbers numbers EACH_INPUT(INPUT_PARAMETER) EACH_TABLE(TABLE_PARAMETER)
#define TABLE(index, depth) ((GLOBAL const TYPE_OF(depth) *)(in##index + offset##index))

// input0 and so on are chunk types.
#define INPUT_TYPE(index, view, depth, channels)                                                   \
    enum {                                                                                         \
        INPUT_CHANNELS_##index = channels                                                          \
    };                                                                                             \
    DEVICE TYPE_OF(depth) element_of_input##index(const uint32_t *words, int i)                    \
    {                                                                                              \
        return ELEMENT_OF(depth, words, i);                                                        \
    }                                                                                              \
    IF_IN_CHUNKS(CHUNK_TYPE(input##index, TYPE_OF(depth), channels))
#if IN_CHUNKS
#define IF_IN_CHUNKS(code) code
#else
#define IF_IN_CHUNKS(code)
#endif
EACH_INPUT(INPUT_TYPE)

// For row y of image `image` of the batch.
#define FIND_INPUT_ROW(index, view, depth, channels)                                               \
    GLOBAL const TYPE_OF(depth) *const row##index =                                                \
        (GLOBAL const TYPE_OF(depth) *)(in##index + row_offset(views.of[view], image, (int)y));

// For the thread's chunk k, which starts at unit x.
#define CHUNK_ADDRESS(index) ((GLOBAL const uint8_t *)(row##index + x * INPUT_CHANNELS_##index))
#define DECLARE_CHUNKS(index, view, depth, channels) input##index chunks##index[CHUNKS];
#define FETCH_CHUNK(index, view, depth, channels)                                                  \
    input##index##_fetch(&chunks##index[k], CHUNK_ADDRESS(index));
#define ALIGN_CHUNK(index, view, depth, channels)                                                  \
    input##index##_align(&chunks##index[k], CHUNK_ADDRESS(index));

// As IN: for a lane of chunk k, and for unit x.
#define IN_CHUNK(index, channel)                                                                   \
    element_of_input##index(chunks##index[k].words, lane *INPUT_CHANNELS_##index + (channel))
#define IN_ROW(index, channel) row##index[x * INPUT_CHANNELS_##index + (channel)]

#endif
