#include "cli/eval/images.h"

#include "io/failure.h"
#include "io/table/name.h"

#include <stdlib.h>
#include <string.h>

// Truth and detections of one image are compared in pairs.
static const double max_pairs = 1e9;

static const char *without_folder(const char *name)
{
    for (const char *slash; (slash = strpbrk(name, "/\\"));)
        name = slash + 1;
    return name;
}

// A row's image becomes two strings: the name to match by, and after it the name as written.
static bool add_key(io_box *row)
{
    char *text = io_name_as_text(row->image);
    TRY(text);
    const char *stem = without_folder(text), *dot = strrchr(stem, '.');
    char *both;
    const int length = asprintf(&both, "%.*s%c%s", (int)(dot ? (size_t)(dot - stem) : strlen(stem)),
                                stem, 0, text);
    free(text);
    if (length < 0)
        return OUT_OF_MEMORY("a file name");
    free(row->image);
    row->image = both;
    return true;
}

static const char *written_name(const io_box *row)
{
    return row->image + strlen(row->image) + 1;
}

static int by_image(const io_box *a, const io_box *b)
{
    const int order = strcmp(a->image, b->image);
    return order ? order : a->frame - b->frame;
}

static int by_image_and_line(const void *first, const void *second)
{
    const io_box *a = first, *b = second;
    const int order = by_image(a, b);
    return order ? order : a->line - b->line;
}

static bool sort_by_image(io_boxes *boxes)
{
    for (size_t i = 0; i < boxes->count; i++)
        TRY(add_key(&boxes->rows[i]));
    qsort(boxes->rows, boxes->count, sizeof *boxes->rows, by_image_and_line);
    return true;
}

static size_t count_like(const io_boxes *boxes, size_t from, const io_box *like)
{
    size_t end = from;
    while (end < boxes->count && !by_image(&boxes->rows[end], like))
        end++;
    return end - from;
}

static bool has_extension(const char *name)
{
    const char *dot = strrchr(without_folder(name), '.');
    return dot && dot[1] && !strchr(dot, ' ');
}

// A note, or a total under the table, would count as one more image.
static bool check_no_notes(const char *path, const io_boxes *truth)
{
    const io_box *note = NULL;
    bool names_have_extensions = false;
    for (size_t i = 0; i < truth->count; i++) {
        const io_box *row = &truth->rows[i];
        if (has_extension(row->image))
            names_have_extensions |= !row->is_empty;
        else if (row->is_empty || i + 1 == truth->count)
            note = row;
        else
            return true;
    }
    return !note || !names_have_extensions ||
           FAIL("%s:%d: '%.60s' lacks the extension that other images have; add it, or remove the "
                "line if it is a note or a total",
                path, note->line, note->image);
}

static void warn_of_namesakes(const char *path, const io_boxes *boxes)
{
    for (size_t i = 1; i < boxes->count; i++) {
        const io_box *row = &boxes->rows[i], *last = row - 1;
        if (!by_image(row, last) && strcmp(written_name(row), written_name(last)) != 0) {
            io_warn("%s:%d: '%s' counts as the same image as '%s'", path, row->line,
                    written_name(row), written_name(last));
            return;
        }
    }
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

static bool not_in_truth(const char *truth, const char *found, const eval_images *images,
                         const io_box *row)
{
    if (row->frame && !images->truth.has_frames)
        return FAIL("%s:%d: is of frame %d, but %s has no frame column", found, row->line,
                    row->frame, truth);
    if (images->line_not_utf8)
        return FAIL(
            "%s:%d: image '%s' is not in %s; line %d there is not UTF-8, so save it as that", found,
            row->line, written_name(row), truth, images->line_not_utf8);
    char frame[32] = "";
    if (images->truth.has_frames)
        snprintf(frame, sizeof frame, "frame %d of ", row->frame);
    return FAIL("%s:%d: %simage '%s' is not in %s; one without objects needs a row there with the "
                "box left empty%s",
                found, row->line, frame, written_name(row), truth,
                is_ascii(row->image) ? ""
                                     : ", and accents must be in one Unicode form, NFC or NFD");
}

static bool pair_up(const char *truth, const char *found, eval_images *images)
{
    images->items = calloc(images->truth.count + 1, sizeof *images->items);
    if (!images->items)
        return OUT_OF_MEMORY("the images");
    size_t next_truth = 0, next_found = 0;
    double pairs = 0;
    while (next_truth < images->truth.count) {
        eval_image *image = &images->items[images->count++];
        image->truth = &images->truth.rows[next_truth];
        image->found = &images->found.rows[next_found];
        next_truth += image->truth_count = count_like(&images->truth, next_truth, image->truth);
        next_found += image->found_count = count_like(&images->found, next_found, image->truth);
        pairs += (double)image->truth_count * (double)image->found_count;
    }
    if (next_found < images->found.count)
        return not_in_truth(truth, found, images, &images->found.rows[next_found]);
    return pairs <= max_pairs ||
           FAIL("%s: makes over 10^9 pairs with the boxes of the same images in %s", found, truth);
}

bool eval_images_load(const char *truth, const char *found, eval_images *images)
{
    *images = (eval_images){0};
    TRY(io_boxes_load(found, IO_BOX_SCORE | IO_BOX_FRAME, &images->found));
    TRY(io_boxes_load(truth, IO_BOX_IGNORE | (images->found.has_frames ? IO_BOX_FRAME : 0),
                      &images->truth));
    TRY(check_no_notes(truth, &images->truth));
    for (size_t i = 0; i < images->truth.count && !images->line_not_utf8; i++)
        if (!io_name_is_text(images->truth.rows[i].image))
            images->line_not_utf8 = images->truth.rows[i].line;
    TRY(sort_by_image(&images->truth) && sort_by_image(&images->found));
    TRY(pair_up(truth, found, images));
    warn_of_namesakes(truth, &images->truth);
    warn_of_namesakes(found, &images->found);
    return true;
}

void eval_images_release(eval_images *images)
{
    io_boxes_release(&images->truth);
    io_boxes_release(&images->found);
    free(images->items);
}
