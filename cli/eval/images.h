// The two tables of an evaluation, with their rows brought together by image.
#ifndef FOV_CLI_EVAL_IMAGES_H
#define FOV_CLI_EVAL_IMAGES_H

#include "io/table/boxes.h"

// Its rows of each table, in the order of their lines.
typedef struct eval_image {
    const io_box *truth, *found;
    size_t truth_count, found_count;
} eval_image;

typedef struct eval_images {
    eval_image *items;  // One for each image of the truth.
    size_t count;
    io_boxes truth, found;
    int line_not_utf8;  // One of the truth's, or 0.
} eval_images;

// Images match by their names without folder and extension, and by frame if both tables have that
// column. Fails for a detection in an image that the truth lacks. Release them even then.
bool eval_images_load(const char *truth, const char *found, eval_images *images);
void eval_images_release(eval_images *images);

#endif
