// Fusion: a chain of pointwise operations that ends in images or in a reduction runs as one pass,
// with the same bits as the separate calls. Inputs may be resized, and outputs written as planes.
//
//     const fov_operation *absdiff = fov_operation_find("absdiff");
//     const fov_operation *greater = fov_operation_find("greater");
//     const fov_image *inputs[] = {&day, &night}, *outputs[] = {&dst};
//     fov_value a, b, gap, moved;
//     fov_program_create(&program);
//     fov_program_input(program, FOV_U8, 3, &a);
//     fov_program_input(program, FOV_U8, 3, &b);
//     fov_program_apply(program, absdiff, FOV_VALUES(a, b), NULL, FOV_U8, &gap);
//     fov_program_apply(program, greater, FOV_VALUES(gap, FOV_CONSTANT(25)), NULL, FOV_U8, &moved);
//     fov_program_output(program, moved);
//     fov_program_run(queue, program, inputs, outputs);
//
// A program fixes depths and channels, but not sizes or devices. Its values have one channel, or
// all the same larger number; where they meet, the one channel serves for all. A GPU compiles a
// kernel for each new chain, but not for new numbers or sizes.
#ifndef FOVEAL_PROGRAM_H
#define FOVEAL_PROGRAM_H

#include <foveal/pointwise.h>
#include <foveal/reduce.h>
#include <foveal/resize.h>

// Past any of these, a call returns FOV_ERR_UNSUPPORTED. An operation takes one step, and one more
// for each scalar and each change of depth or channels.
#define FOV_PROGRAM_MAX_INPUTS 8  // Tables included.
#define FOV_PROGRAM_MAX_OUTPUTS 4
#define FOV_PROGRAM_MAX_STEPS 250
#define FOV_PROGRAM_MAX_NUMBERS 64

// Build it from one thread. Any number may then run it at once. A failed call leaves it as it was.
typedef struct fov_program fov_program;

// An image that a program reads or computes, or a constant.
typedef struct fov_value {
    int32_t id;  // 0 for a constant.
    int32_t channels;
    fov_depth depth;
    double numbers[FOV_MAX_SCALAR];  // A constant's: one for all channels, or one for each.
} fov_value;

#define FOV_CONSTANT(...)                                                                          \
    ((fov_value){0, sizeof((double[]){__VA_ARGS__}) / sizeof(double), FOV_F64, {__VA_ARGS__}})
#define FOV_VALUES(...) ((const fov_value[]){__VA_ARGS__})

FOV_API fov_status fov_program_create(fov_program **program);

// Frees the program and clears the handle, which may be NULL.
FOV_API void fov_program_destroy(fov_program **program);

// Adds the next of the images that fov_program_run takes.
FOV_API fov_status fov_program_input(fov_program *program, fov_depth depth, int channels,
                                     fov_value *value);

// The same for an image that is resized on its way in, as by fov_resize with these params, which
// may be NULL. A width or height of 0 follows from params' scale if there is one, and else from the
// program's other images. The resized image is never stored, unless it is f64, or the program has
// over four channels or ends in a reduction.
FOV_API fov_status fov_program_resized_input(fov_program *program, fov_depth depth, int channels,
                                             int width, int height, const fov_resize_params *params,
                                             fov_value *value);

// What the operation's own function would write to a dst of this depth.
FOV_API fov_status fov_program_apply(fov_program *program, const fov_operation *operation,
                                     const fov_value *images, const double *numbers,
                                     fov_depth depth, fov_value *result);

// `chosen` where the u8 mask is not 0, and `otherwise` elsewhere. Both have this depth, or are
// constants.
FOV_API fov_status fov_program_select(fov_program *program, fov_value mask, fov_value chosen,
                                      fov_value otherwise, fov_depth depth, fov_value *result);

// As fov_lookup. This adds an input too: the table, with this depth and these channels.
FOV_API fov_status fov_program_lookup(fov_program *program, fov_value src, fov_depth depth,
                                      int channels, fov_value *result);

// Adds the next of the images that fov_program_run writes.
FOV_API fov_status fov_program_output(fov_program *program, fov_value value);

// The same for a value of up to four channels that is written as planes. Its image has one channel,
// and channel c of image n is image n * channels + c of its batch: without gaps, that is NCHW.
FOV_API fov_status fov_program_planar_output(fov_program *program, fov_value value);

// Ends the program in a reduction instead, whose dst is then its one output. b and mask may be
// NULL.
FOV_API fov_status fov_program_reduce(fov_program *program, fov_reduction kind, fov_value a,
                                      const fov_value *b, const fov_value *mask);

// Takes an image for each input and output, in the order that they were added, with its depth and
// channels. All but tables have one batch count and, once resized, one size. An output may be an
// input that is not resized, as in pointwise.h, but may not overlap another output.
FOV_API fov_status fov_program_run(fov_queue *queue, const fov_program *program,
                                   const fov_image *const *inputs, const fov_image *const *outputs);

#endif
