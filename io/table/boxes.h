// Tables of boxes, with the columns image,x,y,width,height in any order among others.
#ifndef FOV_IO_TABLE_BOXES_H
#define FOV_IO_TABLE_BOXES_H

#include <stdbool.h>
#include <stddef.h>

#define IO_BOX_MAX_COORDINATE 1e6

// Further columns to read.
typedef enum io_box_columns {
    IO_BOX_SCORE = 1,  // The only one that must then be there.
    IO_BOX_IGNORE = 2,
    IO_BOX_FRAME = 4,
} io_box_columns;

typedef struct io_box {
    char *image;
    double x, y, width, height, score;
    int frame, line;
    bool ignore;
    bool is_empty;  // The row only names an image that has no objects.
} io_box;

typedef struct io_boxes {
    io_box *rows;
    size_t count;
    bool has_frames;
} io_boxes;

// Release the boxes even if these fail. `name` is for messages.
bool io_boxes_parse(const char *name, const void *bytes, size_t size, unsigned columns,
                    io_boxes *boxes);
// "-" is standard input.
bool io_boxes_load(const char *path, unsigned columns, io_boxes *boxes);

void io_boxes_release(io_boxes *boxes);

#endif
