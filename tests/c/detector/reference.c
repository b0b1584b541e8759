#include "c/detector/reference.h"

#include "tools/cascade/cells/pyramid.h"

#include <stdlib.h>

static void release_model(void *model)
{
    fov_cascade_release((fov_cascade **)&model);
}

static void destroy_detector(void *detector)
{
    fov_detector_destroy((fov_detector **)&detector);
}

fov_cascade *keep_model(fov_cascade *model)
{
    defer(release_model, model);
    return model;
}

fov_cascade *model_of(const fov_cascade_arrays *arrays)
{
    fov_cascade *model;
    REQUIRE_OK(fov_cascade_create(arrays, &model));
    return keep_model(model);
}

fov_detector *detector_of(fov_queue *queue, fov_cascade *model)
{
    fov_detector *detector;
    REQUIRE_OK(fov_detector_create(queue, model, &detector));
    defer(destroy_detector, detector);
    return detector;
}

static fov_cascade_node random_node(test_case *t, const fov_cascade_arrays *arrays,
                                    fov_cascade_feature *rect, int number)
{
    const int columns = arrays->window_width / 4, rows = arrays->window_height / 4;
    if (arrays->kind == FOV_CASCADE_CELLS) {
        const int feature = random_int(t, 0, 40 * columns * rows - 1);
        const int plane = feature / columns / rows;
        const bool difference = plane % 4 == 1 || plane % 4 == 2;
        const int typical = difference || plane < 12 ? 128 : plane < 16 ? 80 : 14;
        return (fov_cascade_node){feature, (float)(typical + random_int(t, -6, 6))};
    }
    rect->channel = random_int(t, 0, 9);
    rect->x = random_int(t, 0, columns - 1);
    rect->y = random_int(t, 0, rows - 1);
    rect->width = random_int(t, 1, columns - rect->x);
    rect->height = random_int(t, 1, rows - rect->y);
    const double typical = rect->channel > 6 ? 128 : rect->channel == 6 ? 8 : 1.5;
    return (fov_cascade_node){number, (float)(typical * rect->width * rect->height)};
}

fov_cascade_arrays random_arrays(test_case *t, fov_cascade_kind kind, int trees)
{
    fov_cascade_octave *octave = scratch(sizeof *octave);
    fov_cascade_arrays arrays = {sizeof arrays, kind, .octave_count = 1, .octaves = octave};
    arrays.window_width = 4 * random_int(t, 3, 9);
    arrays.window_height = 4 * random_int(t, 3, 9);
    arrays.object_width = (float)random_int(t, 8, arrays.window_width);
    arrays.object_height = (float)random_int(t, 8, arrays.window_height);
    const int leaves = kind == FOV_CASCADE_CELLS ? 8 : 4, nodes = (leaves - 1) * trees;
    fov_cascade_feature *rects = scratch((size_t)nodes * sizeof *rects);
    fov_cascade_node *node = scratch((size_t)nodes * sizeof *node);
    float *leaf = scratch((size_t)(leaves * trees) * sizeof *leaf);
    float *rejection = scratch((size_t)trees * sizeof *rejection);
    for (int i = 0; i < nodes; i++)
        node[i] = random_node(t, &arrays, &rects[i], i);
    for (int i = 0; i < leaves * trees; i += 2) {
        leaf[i] = (float)random_int(t, -127, 127) / 64;
        leaf[i + 1] = -leaf[i];
    }
    for (int i = 0; i < trees; i++)
        rejection[i] = i < 2 ? -2.5F : -1 - 0.015F * (float)i;
    *octave = (fov_cascade_octave){0, trees, nodes, rects, node, leaf, rejection};
    return arrays;
}

fov_image random_clutter(test_case *t, shape size)
{
    const fov_image scene = host_image(size, FOV_U8);
    for (int index = 0; index < size.batch; index++) {
        for (int thing = 0; thing < 4 + size.width * size.height / 150; thing++) {
            const int x = random_int(t, 0, size.width), y = random_int(t, 0, size.height);
            const int reach = thing ? random_int(t, 1, 14) : size.width + size.height;
            // Some are black, white or pure colours, whose edges are the steepest there are.
            uint64_t colour = random_bits(t);
            colour = thing % 5 == 4 ? (colour & 0x01010101) * 255 : colour;
            for (int v = MAX_OF(y - reach, 0); v < MIN_OF(y + reach, size.height); v++)
                for (int u = MAX_OF(x - reach, 0); u < MIN_OF(x + reach, size.width); u++)
                    if (thing % 2 == 0 || (u - x) * (u - x) + (v - y) * (v - y) < reach * reach)
                        for (int c = 0; c < size.channels; c++)
                            fov_row(&scene, index, v)[u * size.channels + c] =
                                (uint8_t)(colour >> 8 * c ^ (thing % 3 ? 0 : u * v % 7));
        }
    }
    return scene;
}

fov_image library_colours(const fov_image *image, fov_channel_order order)
{
    fov_image planes = host_image((shape){ROUND_UP(image->width, 64), image->height, 1, 3}, FOV_U8);
    planes.width = image->width;
    for (int y = 0; y < image->height; y++) {
        uint8_t *const rows[] = {fov_row(&planes, 0, y), fov_row(&planes, 1, y),
                                 fov_row(&planes, 2, y)};
        ISA_PICK(fov_colour_row)
        (fov_row(image, 0, y), image->channels, order == FOV_ORDER_RGB, image->width, rows);
    }
    return planes;
}

static fov_image resized(const fov_image *planes, int width, int height)
{
    const fov_image result = host_image((shape){width, height, 1, 3}, FOV_U8);
    REQUIRE_OK(fov_resize(NULL, planes, &result, NULL));
    return result;
}

// Ten numbers for each cell. Cells outside repeat the nearest inside.
typedef struct grid {
    int width, height;
    int (*cells)[10];
} grid;

static grid new_grid(int width, int height)
{
    return (grid){width, height, scratch((size_t)(width * height) * sizeof(int[10]))};
}

static int *cell(grid cells, int x, int y)
{
    return cells.cells[clamp_index(y, cells.height) * cells.width + clamp_index(x, cells.width)];
}

static void add_bins(int gx, int gy, int *sums)
{
    const int a = abs(gx), b = abs(gy), falls = gx * gy < 0;
    const int a3 = a * 113511 >> 16, b3 = b * 113511 >> 16;
    const int bins[] = {a - b3, MIN_OF(2 * b, a3 - b), MIN_OF(2 * a, b3 - a), b - a3};
    for (int k = 0; k < 4; k++) {
        sums[4 + (falls && k ? 6 - k : k)] += MAX_OF(bins[k], 0);
        sums[3] += MAX_OF(bins[k], 0);
    }
}

static grid cell_sums(const fov_image *level)
{
    const int width = level->width, height = level->height, pitch = width + 2;
    int(*smooth)[3] = scratch((size_t)(pitch * (height + 2)) * sizeof *smooth);
    for (int c = 0; c < 3; c++) {
        for (int y = -1; y <= height; y++) {
            for (int v = -1; v <= 1; v++) {
                const uint8_t *row = fov_row(level, c, clamp_index(y + v, height));
                for (int x = -1; x <= width; x++)
                    smooth[(y + 1) * pitch + x + 1][c] +=
                        (2 - abs(v)) *
                        (row[clamp_index(x - 1, width)] + row[clamp_index(x + 1, width)] +
                         2 * row[clamp_index(x, width)]);
            }
        }
    }
    const grid sums = new_grid(width / 4, height / 4);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int(*at)[3] = smooth + (y + 1) * pitch + x + 1, *out = cell(sums, x / 4, y / 4);
            int best_x = 0, best_y = 0;
            for (int c = 0; c < 3; c++) {
                const int gx = at[1][c] - at[-1][c], gy = at[pitch][c] - at[-pitch][c];
                if (abs(gx) + abs(gy) > abs(best_x) + abs(best_y))
                    best_x = gx, best_y = gy;
                out[c] += at[0][c];
            }
            add_bins(best_x, best_y, out);
        }
    }
    return sums;
}

static grid channels_of(const fov_image *level)
{
    const grid sums = cell_sums(level), channels = new_grid(sums.width, sums.height);
    const grid normalised = new_grid(sums.width + 2, sums.height + 2);
    for (int y = -1; y <= sums.height; y++) {
        for (int x = -1; x <= sums.width; x++) {
            int around = 0;
            for (int k = 0; k < 9; k++)
                around += cell(sums, x + k % 3 - 1, y + k / 3 - 1)[3] * (k % 3 == 1 ? 4 : 1) *
                          (k / 3 == 1 ? 4 : 1);
            const float gain = 2048.0F * 576 / (float)(around + 110 * 576);
            for (int c = 0; c < 10; c++)
                cell(normalised, x + 1, y + 1)[c] =
                    (int)((float)cell(sums, x, y)[c] * (c < 3 ? 1 : gain));
        }
    }
    for (int i = 0; i < sums.width * sums.height; i++) {
        for (int c = 0; c < 10; c++) {
            int sum = 2048;
            for (int k = 0; k < 9; k++)
                sum += cell(normalised, i % sums.width + k % 3, i / sums.width + k / 3)[c] *
                       (k % 3 == 1 ? 2 : 1) * (k / 3 == 1 ? 2 : 1);
            channels.cells[i][c] = MIN_OF(sum / 4096, 255);
        }
    }
    return channels;
}

static int plane_at(grid channels, int plane, int x, int y)
{
#define AT(u, v) cell(channels, x + (u), y + (v))[plane / 4]
    if (plane % 4 == 0)
        return AT(0, 0);
    if (plane % 4 == 3)
        return ((AT(-1, -1) + AT(1, -1) + 1) / 2 + (AT(-1, 1) + AT(1, 1) + 1) / 2 + 1) / 2;
    const int difference = plane % 4 == 1 ? AT(1, 0) - AT(-1, 0) : AT(0, 1) - AT(0, -1);
    return MIN_OF(MAX_OF(128 + difference, 0), 255);
}

// NaN if a tree rejects the window.
static float score_at(const fov_cascade_arrays *arrays, grid channels, int x, int y)
{
    const fov_cascade_octave *octave = arrays->octaves;
    const int columns = arrays->window_width / 4, rows = arrays->window_height / 4;
    float score = 0;
    for (int tree = 0; tree < octave->tree_count; tree++) {
        int place = 0;
        while (place < 7) {
            const fov_cascade_node node = octave->nodes[7 * tree + place];
            const int value =
                plane_at(channels, node.feature / columns / rows, x + node.feature % columns,
                         y + node.feature / columns % rows);
            place = 2 * place + (value > node.threshold ? 2 : 1);
        }
        score += octave->leaves[8 * tree + place - 7];
        if (score <= octave->rejections[tree])
            return NAN;
    }
    return score;
}

// Until they are suppressed, the items' `index` is their place in the order of the search.
static void search_level(const fov_cascade_arrays *arrays, const fov_image *image, grid channels,
                         const fov_image *roi, double threshold, fov_detections *found)
{
    const int pad_x = (int)ceilf((arrays->window_width - arrays->object_width) / 8);
    const int pad_y = (int)ceilf((arrays->window_height - arrays->object_height) / 8);
    const int columns = arrays->window_width / 4, rows = arrays->window_height / 4;
    const double step_x = (double)image->width / channels.width;
    const double step_y = (double)image->height / channels.height;
    const double width = arrays->object_width * step_x / 4,
                 height = arrays->object_height * step_y / 4;
    const double first_x = (columns / 2.0 - pad_x) * step_x,
                 first_y = (rows / 2.0 - pad_y) * step_y;
    for (int y = 0; y + rows <= channels.height + 2 * pad_y; y++) {
        for (int x = 0; x + columns <= channels.width + 2 * pad_x; x++, found->windows++) {
            const float right = (float)x * (float)step_x, down = (float)y * (float)step_y;
            if (roi &&
                !fov_row(roi, 0,
                         clamp_index(
                             (int)((float)first_y + down),
                             roi->height))[clamp_index((int)((float)first_x + right), roi->width)])
                continue;
            const fov_box box = {(float)(first_x - width / 2) + right,
                                 (float)(first_y - height / 2) + down, (float)width, (float)height};
            const float score = score_at(arrays, channels, x - pad_x, y - pad_y);
            if (score >= threshold)
                ((fov_detection *)found->items)[found->count++] =
                    (fov_detection){box, score, (int32_t)found->windows};
        }
    }
    found->levels++;
}

static int best_first(const void *first, const void *second)
{
    const fov_detection *a = first, *b = second;
    return a->score != b->score ? (a->score > b->score ? -1 : 1) : a->index - b->index;
}

static bool overlap(fov_box a, fov_box b)
{
    const float across = MIN_OF(a.x + a.width, b.x + b.width) - MAX_OF(a.x, b.x);
    const float down = MIN_OF(a.y + a.height, b.y + b.height) - MAX_OF(a.y, b.y);
    return across > 0 && down > 0 &&
           20 * (across * down) > 13 * MIN_OF(a.width * a.height, b.width * b.height);
}

static void search_image(const fov_cascade_arrays *arrays, const fov_image *image,
                         const fov_image *roi, const fov_detect_params *params,
                         fov_detections *found)
{
    fov_image halvings[16] = {library_colours(image, params->order)};
    for (int i = 1; i < COUNT_OF(halvings); i++)
        halvings[i] = resized(&halvings[i - 1], (halvings[i - 1].width + 1) / 2,
                              (halvings[i - 1].height + 1) / 2);
    const double least = params->min_height ? params->min_height : arrays->object_height;
    found->levels = 0;
    found->windows = 0;
    for (int i = (int)floor(8 * log2(least / arrays->object_height));; i++) {
        const double scale = exp2(-i / 8.0);
        if (image->width * scale < arrays->object_width ||
            image->height * scale < arrays->object_height ||
            (params->max_height && arrays->object_height / scale > params->max_height))
            return;
        const int width = 4 * (int)rint(image->width * scale / 4);
        const fov_image *source = &halvings[MAX_OF(i, 0) / 8];
        source += source->width > 1.98 * width;
        const fov_image level = resized(source, width, 4 * (int)rint(image->height * scale / 4));
        search_level(arrays, image, channels_of(&level), roi,
                     params->has_threshold ? params->threshold : arrays->threshold, found);
    }
}

fov_detections reference_detections(const fov_cascade_arrays *arrays, const fov_image *images,
                                    const fov_detect_params *params)
{
    const size_t most = 8 * (size_t)(images->width + 36) * (size_t)(images->height + 36);
    fov_detection *items = scratch(most * (size_t)images->batch * sizeof *items);
    fov_detections found = {.items = items};
    for (int index = 0; index < images->batch; index++) {
        fov_image image, roi;
        REQUIRE_OK(fov_image_select(images, index, &image));
        if (params->roi)
            REQUIRE_OK(fov_image_select(params->roi, index % params->roi->batch, &roi));
        const int64_t first = found.count;
        search_image(arrays, &image, params->roi ? &roi : NULL, params, &found);
        const int64_t end = found.count;
        found.accepted += end - first;
        qsort(items + first, (size_t)(end - first), sizeof *items, best_first);
        found.count = first;
        for (int64_t i = first; i < end; i++) {
            bool covered = false;
            for (int64_t k = first; k < found.count && !covered && !params->keep_overlaps; k++)
                covered = overlap(items[i].box, items[k].box);
            items[i].index = index;
            if (!covered)
                items[found.count++] = items[i];
        }
    }
    return found;
}

float overlap_of_union(fov_box a, fov_box b)
{
    const float shared = fmaxf(fminf(a.x + a.width, b.x + b.width) - fmaxf(a.x, b.x), 0) *
                         fmaxf(fminf(a.y + a.height, b.y + b.height) - fmaxf(a.y, b.y), 0);
    return shared / (a.width * a.height + b.width * b.height - shared);
}

void expect_detections_everywhere(test_case *t, const fov_detections *found)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < (size_t)found->count * sizeof *found->items; i++)
        hash = hash * 16777619 ^ ((const uint8_t *)found->items)[i];
    int32_t summary[] = {(int32_t)found->count, (int32_t)found->accepted, (int32_t)hash};
    const fov_image image = fov_image_wrap(summary, COUNT_OF(summary), 1, 1, FOV_S32, 0);
    expect_same_everywhere(t, &image);
}
