// The objects that a table of boxes marks, and the files that they are in.
#ifndef FOV_CLI_TRAIN_LABELS_H
#define FOV_CLI_TRAIN_LABELS_H

#include "io/folder.h"
#include "io/table/boxes.h"

#include <foveal/train.h>

typedef struct train_labels {
    io_boxes boxes;     // In the order of `images`. Each one's image is its path there.
    io_sources images;  // By path, so that the order of the table's rows does not matter.
} train_labels;

// Leaves out rows that are empty or to be ignored. Release the labels even if this fails.
bool train_labels_load(const char *table, const char *folder, train_labels *labels);
void train_labels_release(train_labels *labels);

// Sets the object's size from the boxes, to fit the window if params has one.
bool train_labels_choose_size(const train_labels *labels, fov_train_params *params);

#endif
