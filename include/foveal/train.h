// Training a soft cascade for one kind of rigid object, on the CPU's threads.
//
//     fov_trainer_create(NULL, &trainer);
//     fov_trainer_add_object(trainer, &photo, &box);     // Hundreds of these,
//     fov_trainer_add_background(trainer, &empty_scene); // and of these.
//     fov_trainer_run(trainer, &model);
//     fov_trainer_destroy(&trainer);
//
// The same calls in the same order with the same seed give the same model, whatever the number of
// threads or the instruction set.
#ifndef FOVEAL_TRAIN_H
#define FOVEAL_TRAIN_H

#include <foveal/detect.h>

// The samples so far. Use it from one thread at a time.
typedef struct fov_trainer fov_trainer;

#define FOV_TRAIN_MIN_OBJECT 12  // Pixels along a side.
#define FOV_TRAIN_MAX_OBJECT 400
#define FOV_TRAIN_MAX_CELLS 2048  // Of a window.
#define FOV_TRAIN_MAX_OBJECTS 100000

// A round first searches the backgrounds for windows that fool the last one, then grows its trees.
typedef enum fov_train_phase {
    FOV_TRAIN_MINING,    // done of total background images.
    FOV_TRAIN_BOOSTING,  // done of total trees.
} fov_train_phase;

// The library may append fields.
typedef struct fov_train_progress {
    int round, rounds;  // From 1.
    fov_train_phase phase;
    int done, total;           // A phase's last report has done equal to total.
    int positives, negatives;  // Windows, mirror images included.
    int new_negatives;         // Those that this round found.
    double loss;               // While boosting: the exponential loss, which starts at 1.
} fov_train_progress;

typedef struct fov_train_params {
    size_t size;  // Set by FOV_PARAMS.
    // The object's shape, at the least size that is found without enlarging the image. Both 0 mean
    // 41 x 100, a person.
    int object_width, object_height;
    // The object with a margin around it; multiples of 4. 0 adds 11% of the object's longer side
    // to each end and rounds up to a multiple of 8: 64 x 128 for a person.
    int window_width, window_height;
    int trees;       // Of the last round. 0 means 2048.
    bool no_mirror;  // For an object whose mirror image is not one, such as a letter.
    uint64_t seed;
    fov_channel_order order;  // Of all images.
    // Called often, on fov_trainer_run's thread. Returning false cancels the run.
    bool (*progress)(void *context, const fov_train_progress *progress);
    void *context;
} fov_train_params;

// params may be NULL.
FOV_API fov_status fov_trainer_create(const fov_train_params *params, fov_trainer **trainer);

// Frees the trainer and clears the handle, which may be NULL.
FOV_API void fov_trainer_destroy(fov_trainer **trainer);

// Both take one u8 image with 1, 3 or 4 channels in host memory, and are done with it on return.
//
// An object is scaled so that its box has the object's height, about the box's middle, and takes 40
// bytes a cell of the window (20 KB for a person), twice with its mirror image. Returns
// FOV_ERR_ARGUMENT for a box that is not finite, is under 4 pixels tall or 1 wide, has its middle
// outside the image, or is over twice the image's size.
FOV_API fov_status fov_trainer_add_object(fov_trainer *trainer, const fov_image *image,
                                          const fov_box *box);
// A background shows none of the objects. A copy is kept, halved until it has at most 2^20
// pixels. One under half the object's size gives no windows.
FOV_API fov_status fov_trainer_add_background(fov_trainer *trainer, const fov_image *image);

// Trains in four rounds. Returns FOV_ERR_ARGUMENT without an object or without a background that is
// large enough, and if the progress function cancels. The samples stay, so it may be run again.
FOV_API fov_status fov_trainer_run(fov_trainer *trainer, fov_cascade **model);

#endif
