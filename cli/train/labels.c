#include "cli/train/labels.h"

#include "io/failure.h"
#include "io/path.h"
#include "io/table/name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A person's. More would take longer and find only larger objects.
static const double usual_side = 100, usual_area = 41 * 100;
static const double share_of_window = 100.0 / 128;

static bool try_name(const char *folder, const char *name, char **path)
{
    if (*path)
        return true;
    TRY(*path = io_path_in(folder, name));
    if (access(*path, F_OK)) {
        free(*path);
        *path = NULL;
    }
    return true;
}

// A table may come from Windows, or give the folders of another machine.
static bool locate(const char *table, const char *folder, io_box *box)
{
    char *path = NULL;
    TRY(try_name(folder, box->image, &path));
    for (char *c = box->image; (c = strchr(c, '\\'));)
        *c = '/';
    TRY(try_name(folder, box->image, &path));
    TRY(try_name(folder, io_path_base_name(box->image), &path));
    if (!path)
        return FAIL("%s:%d: there is no image '%s' in %s%s", table, box->line, box->image, folder,
                    io_name_is_text(box->image) ? "" : "; save the table as UTF-8");
    free(box->image);
    box->image = path;
    return true;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_image_and_place(const void *first, const void *second)
{
    const io_box *a = first, *b = second;
    const int keys[] = {strcmp(a->image, b->image), compare(a->x, b->x), compare(a->y, b->y),
                        compare(a->height, b->height), compare(a->width, b->width)};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i])
            return keys[i];
    return a->line - b->line;
}

static void drop_unused(io_boxes *boxes)
{
    size_t kept = 0;
    for (size_t i = 0; i < boxes->count; i++)
        if (boxes->rows[i].is_empty || boxes->rows[i].ignore)
            free(boxes->rows[i].image);
        else
            boxes->rows[kept++] = boxes->rows[i];
    boxes->count = kept;
}

bool train_labels_load(const char *table, const char *folder, train_labels *labels)
{
    *labels = (train_labels){0};
    io_boxes *boxes = &labels->boxes;
    TRY(io_boxes_load(table, IO_BOX_IGNORE, boxes));
    drop_unused(boxes);
    if (!boxes->count)
        return FAIL("%s: has no boxes to learn from", table);
    if (boxes->count > FOV_TRAIN_MAX_OBJECTS)
        return FAIL("%s: has over %d boxes", table, FOV_TRAIN_MAX_OBJECTS);
    if (!io_is_folder(folder))
        return FAIL("%s: is not a folder", folder);
    for (size_t i = 0; i < boxes->count; i++)
        TRY(locate(table, folder, &boxes->rows[i]));
    qsort(boxes->rows, boxes->count, sizeof *boxes->rows, by_image_and_place);
    for (size_t i = 0; i < boxes->count; i++)
        if (!i || strcmp(boxes->rows[i].image, boxes->rows[i - 1].image) != 0)
            TRY(io_sources_add(&labels->images, boxes->rows[i].image, false));
    return true;
}

void train_labels_release(train_labels *labels)
{
    io_boxes_release(&labels->boxes);
    io_sources_release(&labels->images);
}

static int by_value(const void *a, const void *b)
{
    return compare(*(const double *)a, *(const double *)b);
}

static double quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, by_value);
    return values[(size_t)(share * (double)count)];
}

static int whole_side(double side)
{
    return (int)lround(fmin(fmax(side, FOV_TRAIN_MIN_OBJECT), FOV_TRAIN_MAX_OBJECT));
}

bool train_labels_choose_size(const train_labels *labels, fov_train_params *params)
{
    const io_boxes *boxes = &labels->boxes;
    double *values = calloc(boxes->count, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY("the boxes");
    for (size_t i = 0; i < boxes->count; i++)
        values[i] = boxes->rows[i].width / boxes->rows[i].height;
    const double aspect = quantile(values, boxes->count, 0.5);
    for (size_t i = 0; i < boxes->count; i++)
        values[i] = boxes->rows[i].height;
    double height = quantile(values, boxes->count, 0.05);
    free(values);

    if (params->window_width)
        height = share_of_window * fmin(params->window_height, params->window_width / aspect);
    else
        height = fmin(height, fmin(usual_side / fmax(1, aspect), sqrt(usual_area / aspect)));
    height = fmax(height, FOV_TRAIN_MIN_OBJECT / fmin(1, aspect));
    params->object_width = whole_side(height * aspect);
    params->object_height = whole_side(height);
    return true;
}
