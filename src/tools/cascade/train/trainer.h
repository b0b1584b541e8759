// The trainer, in reading order:
//   trainer.c   the entry points, and the rounds
//   samples.c   windows around objects, and windows of backgrounds that fool a model
//   boost.c     the trees
//
// Nothing here calls the C library's exp or log, and each sum is made by one thread in one order,
// so a seed gives the same model on any machine.
#ifndef FOV_TOOLS_CASCADE_TRAIN_TRAINER_H
#define FOV_TOOLS_CASCADE_TRAIN_TRAINER_H

#include "tools/cascade/model.h"

#include <foveal/train.h>

// Windows, each as all its features.
typedef struct sample_list {
    uint8_t **windows;
    int count, capacity;
} sample_list;

struct fov_trainer {
    fov_train_params params;
    fov_cascade_info shape;
    int features;  // Of a window.
    sample_list positives;
    fov_image *backgrounds;
    int background_count;

    uint64_t random_state;
    fov_train_progress progress;
};

// SplitMix64, scaled to below `count`.
static inline int random_below(uint64_t *state, int count)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (int)(((bits ^ bits >> 31) >> 32) * (uint64_t)count >> 32);
}

// Fails if the caller cancels.
static inline fov_status report_progress(fov_trainer *trainer, int done, int total)
{
    trainer->progress.done = done;
    trainer->progress.total = total;
    const fov_train_params *params = &trainer->params;
    return !params->progress || params->progress(params->context, &trainer->progress)
               ? FOV_OK
               : FAIL(FOV_ERR_ARGUMENT, "progress: cancelled the training");
}

// Frees the windows from `count` on.
void fov_samples_cut(sample_list *list, int count);
void fov_samples_free(sample_list *list);

// Appends the object's window, and its mirror image's if the trainer wants that.
fov_status fov_samples_of_object(fov_trainer *trainer, const fov_image *image, fov_box box);

// Adds the windows that fool the model to the negatives, or random ones if it is NULL, and drops
// earlier ones at random to make room.
fov_status fov_samples_mine(fov_trainer *trainer, const fov_cascade *model, sample_list *negatives);

// Rejections start at -1 and fall by `slope` a tree.
fov_status fov_boost(fov_trainer *trainer, const sample_list *negatives, int trees, float slope,
                     fov_cascade **model);

#endif
