// Every model is made by fov_cascade_create, which trusts nothing that it is given.
#include "tools/cascade/model.h"

#include <stdlib.h>

enum {
    MIN_OBJECT = 4,
    MIN_SCALE = -3,
    MAX_SCALE = 4,
    MAX_RECT_LEAF = 1000,
    MAX_SCORE_ONE = 1 << 21,
    // OpenCV's rejections are sums of leaves in floats, so a window can tie with one. This many
    // units cover the difference between that sum and ours.
    TIE_UNITS = 8,
};

void *fov_cascade_allocate(size_t count, size_t size)
{
    void *memory = calloc(MAX_OF(count, 1), size);
    if (!memory)
        fov_set_error("out of memory for %.0f bytes", (double)count * (double)size);
    return memory;
}

static fov_status check_side(const char *side, int window, float object)
{
    if (window < FOV_CASCADE_MIN_WINDOW || window > FOV_CASCADE_MAX_WINDOW || window % CELL)
        return FAIL(FOV_ERR_ARGUMENT, "window_%s: %d is not a multiple of %d from %d to %d", side,
                    window, CELL, FOV_CASCADE_MIN_WINDOW, FOV_CASCADE_MAX_WINDOW);
    if (!(object >= MIN_OBJECT && object <= window))
        return FAIL(FOV_ERR_ARGUMENT, "object_%s: %g is not from %d to the window's %d", side,
                    object, MIN_OBJECT, window);
    return FOV_OK;
}

fov_status fov_cascade_check_window(const fov_cascade_info *info)
{
    TRY(check_side("width", info->window_width, info->object_width));
    return check_side("height", info->window_height, info->object_height);
}

static fov_status check_features(const fov_cascade_info *info, const fov_cascade_octave *octave)
{
    if (octave->feature_count < 1 || octave->feature_count > FOV_CASCADE_MAX_FEATURES)
        return FAIL(FOV_ERR_ARGUMENT, "features: there are %d, not from 1 to %d",
                    octave->feature_count, FOV_CASCADE_MAX_FEATURES);
    if (!octave->features)
        return FAIL(FOV_ERR_ARGUMENT, "features: is NULL");
    const int columns = (int)ldexp(window_columns(info), octave->scale);
    const int rows = (int)ldexp(window_rows(info), octave->scale);
    for (int i = 0; i < octave->feature_count; i++) {
        const fov_cascade_feature *f = &octave->features[i];
        if (f->channel < 0 || f->channel >= CHANNELS)
            return FAIL(FOV_ERR_ARGUMENT, "features[%d]: channel %d is not from 0 to %d", i,
                        f->channel, CHANNELS - 1);
        if (f->x < 0 || f->y < 0 || f->width < 1 || f->height < 1 || f->width > columns - f->x ||
            f->height > rows - f->y)
            return FAIL(FOV_ERR_ARGUMENT,
                        "features[%d]: rect of %dx%d at (%d, %d) is empty or leaves the window's "
                        "%dx%d cells",
                        i, f->width, f->height, f->x, f->y, columns, rows);
    }
    return FOV_OK;
}

static fov_status check_tree(const fov_cascade_info *info, const fov_cascade_octave *octave,
                             int tree)
{
    const bool cells = info->kind == FOV_CASCADE_CELLS;
    const int leaves = cells ? CELL_LEAVES : RECT_LEAVES, nodes = leaves - 1;
    const int features =
        cells ? PLANES * window_columns(info) * window_rows(info) : octave->feature_count;
    for (int i = 0; i < nodes; i++) {
        const fov_cascade_node node = octave->nodes[tree * nodes + i];
        if (node.feature < 0 || node.feature >= features)
            return FAIL(FOV_ERR_ARGUMENT,
                        "trees[%d]: node %d: feature index %d is not from 0 to %d", tree, i,
                        node.feature, features - 1);
        const bool is_byte =
            node.threshold >= 0 && node.threshold <= 255 && node.threshold == rintf(node.threshold);
        if (cells ? !is_byte : !isfinite(node.threshold))
            return FAIL(FOV_ERR_ARGUMENT, "trees[%d]: node %d: threshold %g is not %s", tree, i,
                        node.threshold, cells ? "a whole number from 0 to 255" : "finite");
    }
    const float most = cells ? (float)CELL_MAX_LEAF / CELL_SCORE_ONE : MAX_RECT_LEAF;
    for (int i = 0; i < leaves; i++) {
        const float leaf = octave->leaves[tree * leaves + i];
        if (!(fabsf(leaf) <= most))
            return FAIL(FOV_ERR_ARGUMENT, "trees[%d]: leaf %d: %g is not from %g to %g", tree, i,
                        leaf, -most, most);
    }
    if (!isfinite(octave->rejections[tree]))
        return FAIL(FOV_ERR_ARGUMENT, "trees[%d]: rejection %g is not finite", tree,
                    octave->rejections[tree]);
    return FOV_OK;
}

static fov_status check_octave(const fov_cascade_info *info, const fov_cascade_octave *octave)
{
    const bool cells = info->kind == FOV_CASCADE_CELLS;
    const int least = cells ? 0 : MIN_SCALE, most = cells ? 0 : MAX_SCALE;
    if (octave->scale < least || octave->scale > most)
        return FAIL(FOV_ERR_ARGUMENT, "scale: %d is not from %d to %d", octave->scale, least, most);
    if (octave->tree_count < 1 || octave->tree_count > FOV_CASCADE_MAX_TREES)
        return FAIL(FOV_ERR_ARGUMENT, "trees: there are %d, not from 1 to %d", octave->tree_count,
                    FOV_CASCADE_MAX_TREES);
    if (!octave->nodes || !octave->leaves || !octave->rejections)
        return FAIL(FOV_ERR_ARGUMENT, "nodes, leaves or rejections: is NULL");
    if (!cells)
        TRY(check_features(info, octave));
    for (int tree = 0; tree < octave->tree_count; tree++)
        TRY(check_tree(info, octave, tree));
    return FOV_OK;
}

static fov_status check(const fov_cascade_info *info, const fov_cascade_arrays *arrays)
{
    if ((unsigned)info->kind > FOV_CASCADE_INTEGRAL)
        return FAIL(FOV_ERR_ARGUMENT, "kind: %d is not a kind of cascade", (int)info->kind);
    TRY(fov_cascade_check_window(info));
    if (!isfinite(info->threshold))
        return FAIL(FOV_ERR_ARGUMENT, "threshold: %g is not finite", info->threshold);
    const int most = info->kind == FOV_CASCADE_CELLS ? 1 : FOV_CASCADE_MAX_OCTAVES;
    if (arrays->octave_count < 1 || arrays->octave_count > most)
        return FAIL(FOV_ERR_ARGUMENT, "octaves: there are %d, not from 1 to %d",
                    arrays->octave_count, most);
    if (!arrays->octaves)
        return FAIL(FOV_ERR_ARGUMENT, "octaves: is NULL");
    for (int i = 0; i < arrays->octave_count; i++) {
        if (check_octave(info, &arrays->octaves[i]) != FOV_OK)
            return most == 1 ? FOV_ERR_ARGUMENT
                             : FAIL(FOV_ERR_ARGUMENT, "octaves[%d]: %s", i, fov_last_error());
        for (int earlier = 0; earlier < i; earlier++)
            if (arrays->octaves[earlier].scale == arrays->octaves[i].scale)
                return FAIL(FOV_ERR_ARGUMENT, "octaves[%d]: scale: %d is also that of octave %d", i,
                            arrays->octaves[i].scale, earlier);
    }
    return FOV_OK;
}

// Scores stay within 31 bits by a margin, so a rejection that is clamped still means the same.
static int32_t rejection_in_units(float rejection, int32_t one, int slack)
{
    return (int32_t)fmin(fmax(floor((double)rejection * one) + slack, -INT32_MAX), INT32_MAX);
}

static fov_status take_cell_trees(fov_cascade *model, const fov_cascade_octave *octave)
{
    const int columns = window_columns(&model->info), rows = window_rows(&model->info);
    model->score_one = CELL_SCORE_ONE;
    model->info.trees = octave->tree_count;
    TRY(ALLOCATE(model->trees, octave->tree_count));
    for (int t = 0; t < octave->tree_count; t++) {
        cell_tree *tree = &model->trees[t];
        for (int i = 0; i < CELL_NODES; i++) {
            const fov_cascade_node node = octave->nodes[t * CELL_NODES + i];
            const int plane = node.feature / columns / rows, y = node.feature / columns % rows;
            tree->nodes[i] = (uint32_t)PACK_NODE(y * PLANES + plane, node.feature % columns,
                                                 (int)node.threshold);
        }
        for (int i = 0; i < CELL_LEAVES; i++)
            tree->leaves[i] = (int8_t)rintf(octave->leaves[t * CELL_LEAVES + i] * CELL_SCORE_ONE);
        tree->rejection = rejection_in_units(octave->rejections[t], CELL_SCORE_ONE, 0);
    }
    return fov_cascade_write(model, &model->file);
}

// The finest unit in which no window's score can overflow.
static int32_t choose_score_one(const fov_cascade_arrays *arrays)
{
    int32_t one = MAX_SCORE_ONE;
    for (int i = 0; i < arrays->octave_count; i++) {
        const fov_cascade_octave *octave = &arrays->octaves[i];
        double most = 0;
        for (int t = 0; t < octave->tree_count; t++) {
            const float *leaf = octave->leaves + t * RECT_LEAVES;
            most +=
                fmaxf(fmaxf(fabsf(leaf[0]), fabsf(leaf[1])), fmaxf(fabsf(leaf[2]), fabsf(leaf[3])));
        }
        while (most * one > INT32_MAX - FOV_CASCADE_MAX_TREES)
            one /= 2;
    }
    return one;
}

static fov_status take_octave(fov_cascade *model, const fov_cascade_octave *from)
{
    model_octave *octave = &model->octaves[model->octave_count++];
    *octave = (model_octave){from->scale, from->tree_count};
    model->info.trees += from->tree_count;
    TRY(ALLOCATE(octave->trees, from->tree_count));
    for (int t = 0; t < from->tree_count; t++) {
        octave_tree *tree = &octave->trees[t];
        for (int i = 0; i < RECT_NODES; i++) {
            tree->features[i] = from->features[from->nodes[t * RECT_NODES + i].feature];
            tree->thresholds[i] = from->nodes[t * RECT_NODES + i].threshold;
        }
        for (int i = 0; i < RECT_LEAVES; i++)
            tree->leaves[i] = (int32_t)rintf(from->leaves[t * RECT_LEAVES + i] * model->score_one);
        tree->rejection = rejection_in_units(from->rejections[t], model->score_one, TIE_UNITS);
    }
    return FOV_OK;
}

static fov_status take_trees(fov_cascade *model, const fov_cascade_arrays *arrays)
{
    if (arrays->kind == FOV_CASCADE_CELLS)
        return take_cell_trees(model, arrays->octaves);
    model->score_one = choose_score_one(arrays);
    for (int i = 0; i < arrays->octave_count; i++)
        TRY(take_octave(model, &arrays->octaves[i]));
    return FOV_OK;
}

fov_status fov_cascade_create(const fov_cascade_arrays *arrays, fov_cascade **model)
{
    if (!arrays || !model)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", arrays ? "model" : "arrays");
    fov_cascade_arrays given;
    TRY(fov_read_params(arrays, &given, sizeof given));
    const fov_cascade_info info = {given.kind,         given.window_width,  given.window_height,
                                   given.object_width, given.object_height, 0,
                                   given.threshold};
    TRY(check(&info, &given));

    fov_cascade *made;
    TRY(ALLOCATE(made, 1));
    made->info = info;
    made->references = 1;
    const fov_status status = take_trees(made, &given);
    if (status == FOV_OK)
        *model = made;
    else
        fov_cascade_release(&made);
    return status;
}

fov_cascade *fov_cascade_retain(fov_cascade *model)
{
    if (model)
        atomic_fetch_add(&model->references, 1);
    return model;
}

void fov_cascade_release(fov_cascade **model)
{
    if (!model || !*model)
        return;
    fov_cascade *gone = *model;
    *model = NULL;
    if (atomic_fetch_sub(&gone->references, 1) > 1)
        return;
    for (int i = 0; i < gone->octave_count; i++)
        free(gone->octaves[i].trees);
    free(gone->trees);
    free(gone->file.data);
    free(gone);
}

const fov_cascade_info *fov_cascade_describe(const fov_cascade *model)
{
    return model ? &model->info : NULL;
}
