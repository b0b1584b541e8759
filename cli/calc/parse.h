// An expression's text as a list of nodes. Whatever is wrong regardless of the files is found here.
#ifndef FOV_CLI_CALC_PARSE_H
#define FOV_CLI_CALC_PARSE_H

#include "cli/calc/functions.h"
#include "cli/calc/names.h"

#define CALC_MAX_LENGTH 4096
#define CALC_MAX_NESTING 64

typedef enum calc_part {
    CALC_RED,
    CALC_GREEN,
    CALC_BLUE,
    CALC_ALPHA,
    CALC_COLOUR,  // All but alpha.
} calc_part;

typedef enum calc_node_kind {
    CALC_CONSTANT,
    CALC_FILE,
    CALC_TRIPLE,  // Makes r, g and b of the three values before it.
    CALC_CALL,
} calc_node_kind;

typedef struct calc_node {
    calc_node_kind kind;
    int offset;  // In the text.
    union {
        fov_value constant;
        struct {
            const calc_name *name;
            calc_part part;
        } file;
        calc_call call;
    };
} calc_node;

// Each node follows its arguments, and stands for at least one byte of the text.
typedef struct calc_expression {
    const char *text;
    int node_count;
    calc_node nodes[CALC_MAX_LENGTH];
} calc_expression;

// Marks the names that it uses.
bool calc_parse(const char *text, calc_names *names, calc_expression *expression);

// The outermost call, if that is a reduction, or else NULL.
const calc_call *calc_reduction_of(const calc_expression *expression);

#endif
