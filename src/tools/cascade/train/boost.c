// Real AdaBoost over trees of depth 3, with each leaf halved.
#include "core/threads.h"
#include "tools/cascade/train/trainer.h"

#include <stdlib.h>

enum {
    DEPTH = 3,
    WIDEST_ROW = 1 << (DEPTH - 1),  // Nodes of one depth.
    CANDIDATES = 320,               // Random features that a node tries.
    CANDIDATES_PER_TASK = 8,
    VALUES = 256,
    BLOCK = 64,
};

#define WEIGHT_ONE 0x1p31  // Histograms add weights as integers.
#define LIGHT_SAMPLE 0.01  // Of the mean weight. Lighter ones do not choose splits.
#define LIGHT_NODE 0.01    // Of all the weight.
#define PURE_NODE 0.001    // Of a node's weight.
#define LEAF_SMOOTHING 1e-4
#define E_TO_A_64TH 1.0157477085866857
#define THRESHOLD_PER_TREE 0.017F  // For people, about one false alarm in ten images.

typedef struct split {
    float cost;
    int threshold;
} split;

typedef struct weighted_sample {
    int32_t sample;
    uint32_t weight;
} weighted_sample;

typedef struct booster {
    fov_trainer *trainer;
    const sample_list *negatives;
    int positives, samples;  // Positives come first.
    uint8_t *table;          // Feature by feature, then sample by sample.
    double *weights;
    uint8_t *places;  // The node that each sample has reached.
    double growth[2 * CELL_MAX_LEAF + 1];

    // The depth being split: the samples of each node and class in turn, and where those begin.
    int nodes;
    weighted_sample *heavy;
    int starts[2 * WIDEST_ROW + 1];
    int candidates[CANDIDATES];
    split splits[CANDIDATES][WIDEST_ROW];

    fov_cascade_node *tree_nodes;
    float *leaves, *rejections;
} booster;

static const uint8_t *feature_row(const booster *boost, int feature)
{
    return boost->table + (int64_t)feature * boost->samples;
}

static void transpose_block(void *context, int block)
{
    const booster *boost = context;
    const int first = block * BLOCK, count = MIN_OF(BLOCK, boost->samples - first);
    const uint8_t *windows[BLOCK];
    for (int i = 0; i < count; i++)
        windows[i] = first + i < boost->positives
                         ? boost->trainer->positives.windows[first + i]
                         : boost->negatives->windows[first + i - boost->positives];
    for (int feature = 0, features = boost->trainer->features; feature < features; feature++) {
        uint8_t *out = boost->table + (int64_t)feature * boost->samples + first;
        for (int i = 0; i < count; i++)
            out[i] = windows[i][feature];
    }
}

// The weight at or below each value. Neighbours often have equal values, so they use two tallies.
static void accumulate(const uint8_t *values, const weighted_sample *at, const weighted_sample *end,
                       int32_t *below)
{
    uint32_t tallies[2][VALUES] = {{0}};
    for (; at + 1 < end; at += 2) {
        tallies[0][values[at[0].sample]] += at[0].weight;
        tallies[1][values[at[1].sample]] += at[1].weight;
    }
    if (at < end)
        tallies[0][values[at->sample]] += at->weight;
    uint32_t sum = 0;
    for (int value = 0; value < VALUES; value++)
        below[value] = (int32_t)(sum += tallies[0][value] + tallies[1][value]);
}

static split best_split(const int32_t *positive, const int32_t *negative)
{
    int32_t costs[VALUES], least = INT32_MAX;  // Floats from 0 up are in the order of their bits.
    for (int value = 0; value < VALUES; value++) {
        const float left = (float)positive[value] * (float)negative[value];
        const float right = (float)(positive[VALUES - 1] - positive[value]) *
                            (float)(negative[VALUES - 1] - negative[value]);
        costs[value] = bits_from_float(sqrtf(left) + sqrtf(right));
        least = MIN_OF(least, costs[value]);
    }
    // Where no sample lies between several thresholds, the middle one leaves the widest margin.
    int first = 0;
    while (costs[first] != least)
        first++;
    int last = first;
    while (last + 1 < VALUES && costs[last + 1] == least)
        last++;
    return (split){float_from_bits(least), (first + last) / 2};
}

static void try_candidates(void *context, int task)
{
    booster *boost = context;
    for (int i = task * CANDIDATES_PER_TASK; i < (task + 1) * CANDIDATES_PER_TASK; i++) {
        const uint8_t *values = feature_row(boost, boost->candidates[i]);
        const uint8_t *next = feature_row(boost, boost->candidates[(i + 1) % CANDIDATES]);
        for (int at = 0; at < boost->samples; at += 64)
            __builtin_prefetch(next + at);
        for (int node = 0; node < boost->nodes; node++) {
            const int *starts = boost->starts + 2 * node;
            if (starts[0] == starts[2])
                continue;
            int32_t positive[VALUES], negative[VALUES];
            accumulate(values, boost->heavy + starts[0], boost->heavy + starts[1], positive);
            accumulate(values, boost->heavy + starts[1], boost->heavy + starts[2], negative);
            boost->splits[i][node] = best_split(positive, negative);
        }
    }
}

// The weight of each class at each place.
static void weigh_places(const booster *boost, double totals[CELL_LEAVES][2])
{
    memset(totals, 0, CELL_LEAVES * sizeof *totals);
    for (int i = 0; i < boost->samples; i++)
        totals[boost->places[i]][i >= boost->positives] += boost->weights[i];
}

// A node that is not worth splitting gets no samples.
static void group_samples(booster *boost)
{
    double totals[CELL_LEAVES][2];
    weigh_places(boost, totals);
    const double light = LIGHT_SAMPLE / boost->samples;
    int count = 0;
    for (int group = 0; group < 2 * boost->nodes; group++) {
        const int node = group / 2, end = group % 2 ? boost->samples : boost->positives;
        const double all = totals[node][0] + totals[node][1];
        boost->starts[group] = count;
        if (all < LIGHT_NODE || MIN_OF(totals[node][0], totals[node][1]) < PURE_NODE * all)
            continue;
        for (int i = group % 2 ? boost->positives : 0; i < end; i++) {
            boost->heavy[count] =
                (weighted_sample){i, (uint32_t)(boost->weights[i] * (WEIGHT_ONE - 2))};
            count += (boost->places[i] == node) & (boost->weights[i] >= light);
        }
    }
    boost->starts[2 * boost->nodes] = count;
}

// The nodes of one depth try the same features, which are then read from memory only once.
static void split_depth(booster *boost, int depth, fov_cascade_node *nodes)
{
    boost->nodes = 1 << depth;
    group_samples(boost);
    for (int i = 0; i < CANDIDATES; i++)
        boost->candidates[i] =
            random_below(&boost->trainer->random_state, boost->trainer->features);
    if (boost->starts[2 * boost->nodes] > 0)
        fov_parallel_for(CANDIDATES / CANDIDATES_PER_TASK, try_candidates, boost);
    for (int node = 0; node < boost->nodes; node++) {
        nodes[node] = (fov_cascade_node){0, VALUES - 1};
        if (boost->starts[2 * node] == boost->starts[2 * node + 2])
            continue;
        int best = 0;
        for (int i = 1; i < CANDIDATES; i++)
            if (boost->splits[i][node].cost < boost->splits[best][node].cost)
                best = i;
        nodes[node] =
            (fov_cascade_node){boost->candidates[best], (float)boost->splits[best][node].threshold};
    }
    for (int i = 0; i < boost->samples; i++) {
        const fov_cascade_node node = nodes[boost->places[i]];
        const bool right = feature_row(boost, node.feature)[i] > node.threshold;
        boost->places[i] = (uint8_t)(2 * boost->places[i] + right);
    }
}

// A quarter of the logarithm of the classes' ratio, in 64ths.
static int leaf_for(const booster *boost, const double totals[2])
{
    const double *growth = boost->growth + CELL_MAX_LEAF;
    const double more = MAX_OF(totals[0], totals[1]), less = MIN_OF(totals[0], totals[1]);
    double ratio = (more + LEAF_SMOOTHING) / (less + LEAF_SMOOTHING) * growth[-2];
    int size = 0;
    for (; ratio >= 1 && size < CELL_MAX_LEAF; size++)
        ratio *= growth[-4];
    return totals[0] > totals[1] ? size : -size;
}

static void grow_tree(booster *boost, int tree)
{
    memset(boost->places, 0, (size_t)boost->samples);
    for (int depth = 0; depth < DEPTH; depth++)
        split_depth(boost, depth, boost->tree_nodes + tree * CELL_NODES + (1 << depth) - 1);

    double totals[CELL_LEAVES][2], sum = 0;
    weigh_places(boost, totals);
    int leaves[CELL_LEAVES];
    for (int i = 0; i < CELL_LEAVES; i++) {
        leaves[i] = leaf_for(boost, totals[i]);
        boost->leaves[tree * CELL_LEAVES + i] = (float)leaves[i] / CELL_SCORE_ONE;
    }
    for (int i = 0; i < boost->samples; i++) {
        const int leaf = leaves[boost->places[i]];
        // The floor keeps subnormal numbers, which are slow, out of the weights.
        const double factor = boost->growth[CELL_MAX_LEAF + (i < boost->positives ? -leaf : leaf)];
        sum += boost->weights[i] = MAX_OF(boost->weights[i] * factor, 1e-200);
    }
    for (int i = 0; i < boost->samples; i++)
        boost->weights[i] /= sum;
    boost->trainer->progress.loss *= sum;
}

static fov_status make_model(booster *boost, int trees, float slope, fov_cascade **model)
{
    for (int t = 0; t < trees; t++)
        boost->rejections[t] = -1 - slope * (float)(t + 1);
    const fov_cascade_info *shape = &boost->trainer->shape;
    const fov_cascade_octave octave = {.tree_count = trees,
                                       .nodes = boost->tree_nodes,
                                       .leaves = boost->leaves,
                                       .rejections = boost->rejections};
    const fov_cascade_arrays arrays = {sizeof arrays,
                                       FOV_CASCADE_CELLS,
                                       shape->window_width,
                                       shape->window_height,
                                       shape->object_width,
                                       shape->object_height,
                                       rintf(THRESHOLD_PER_TREE * (float)trees),
                                       1,
                                       &octave};
    return fov_cascade_create(&arrays, model);
}

static fov_status boost_trees(booster *boost, int trees, float slope, fov_cascade **model)
{
    const int samples = boost->samples;
    TRY(ALLOCATE(boost->table, (int64_t)samples * boost->trainer->features));
    TRY(ALLOCATE(boost->weights, samples));
    TRY(ALLOCATE(boost->places, samples));
    TRY(ALLOCATE(boost->heavy, samples + 1));
    TRY(ALLOCATE(boost->tree_nodes, trees * CELL_NODES));
    TRY(ALLOCATE(boost->leaves, trees * CELL_LEAVES));
    TRY(ALLOCATE(boost->rejections, trees));

    fov_parallel_for(CEIL_DIV(samples, BLOCK), transpose_block, boost);
    for (int i = 0; i < samples; i++)
        boost->weights[i] =
            0.5 / (i < boost->positives ? boost->positives : boost->negatives->count);
    double *growth = boost->growth + CELL_MAX_LEAF;
    growth[0] = 1;
    for (int i = 1; i <= CELL_MAX_LEAF; i++) {
        growth[i] = growth[i - 1] * E_TO_A_64TH;
        growth[-i] = 1 / growth[i];
    }
    for (int tree = 0; tree < trees; tree++) {
        grow_tree(boost, tree);
        TRY(report_progress(boost->trainer, tree + 1, trees));
    }
    return make_model(boost, trees, slope, model);
}

fov_status fov_boost(fov_trainer *trainer, const sample_list *negatives, int trees, float slope,
                     fov_cascade **model)
{
    booster *boost;
    TRY(ALLOCATE(boost, 1));
    boost->trainer = trainer;
    boost->negatives = negatives;
    boost->positives = trainer->positives.count;
    boost->samples = boost->positives + negatives->count;
    const fov_status status = boost_trees(boost, trees, slope, model);
    void *const arrays[] = {boost->table,      boost->weights, boost->places,    boost->heavy,
                            boost->tree_nodes, boost->leaves,  boost->rejections};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(boost);
    return status;
}
