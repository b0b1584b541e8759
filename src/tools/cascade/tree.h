// Trees as the scans read them, on the host and in kernels. Scores are integers, so that their sums
// do not depend on the order of adding.
#ifndef FOV_TOOLS_CASCADE_TREE_H
#define FOV_TOOLS_CASCADE_TREE_H

#include "gpu/dialect.h"

#define CELL 4
#define CHANNELS 10
#define PLANES (4 * CHANNELS)

#define CELL_NODES 7
#define CELL_LEAVES 8
#define CELL_SCORE_ONE 64
#define CELL_MAX_LEAF 127

// A level's planes lie row by row, so a feature is a line, y * PLANES + plane, and a column.
#define PACK_NODE(line, column, threshold) ((line) << 16 | (column) << 8 | (threshold))
#define NODE_LINE(node) ((node) >> 16)
#define NODE_COLUMN(node) ((node) >> 8 & 255)
#define NODE_THRESHOLD(node) ((node)&255)

typedef struct cell_tree {
    uint32_t nodes[CELL_NODES];
    int32_t rejection;
    int8_t leaves[CELL_LEAVES];
} cell_tree;

#define RECT_NODES 3
#define RECT_LEAVES 4

// A rectangle fitted to a level: where its top left corner is in the integral images, counted from
// the window's, and how far on the right and lower ones are. It goes right above the threshold.
typedef struct rect_node {
    int32_t corner, across, down, threshold;
} rect_node;

typedef struct rect_tree {
    rect_node nodes[RECT_NODES];
    int32_t leaves[RECT_LEAVES];
    int32_t rejection;
} rect_tree;

DEVICE int rect_goes_right(GLOBAL const rect_node *node, GLOBAL const int32_t *window)
{
    GLOBAL const int32_t *top = window + node->corner, *bottom = top + node->down;
    return (bottom[node->across] - bottom[0]) - (top[node->across] - top[0]) > node->threshold;
}

DEVICE int32_t rect_leaf(GLOBAL const rect_tree *tree, GLOBAL const int32_t *window)
{
    const int first = rect_goes_right(tree->nodes, window);
    return tree->leaves[2 * first + rect_goes_right(tree->nodes + 1 + first, window)];
}

#endif
