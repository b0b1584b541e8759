// Precedence climbing, with Python's levels.
#include "cli/calc/parse.h"

#include "io/failure.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAIL_AT(p, offset, ...) (io_set_failure(__VA_ARGS__), point_at(p, offset))

typedef enum precedence {
    CONDITIONAL,
    LOGICAL_OR,
    LOGICAL_AND,
    COMPARISON,
    BITWISE_OR,
    BITWISE_XOR,
    BITWISE_AND,
    SUM,
    PRODUCT,
    PREFIX,
    POWER,
} precedence;

typedef struct infix {
    const char *symbol, *function;
    precedence level;
} infix;

// A symbol comes before those that it starts with.
static const infix infixes[] = {
    {"**", "pow", POWER},
    {"*", "multiply", PRODUCT},
    {"/", "divide", PRODUCT},
    {"+", "add", SUM},
    {"-", "subtract", SUM},
    {"&&", "logical_and", LOGICAL_AND},
    {"||", "logical_or", LOGICAL_OR},
    {"&", "bitwise_and", BITWISE_AND},
    {"^", "bitwise_xor", BITWISE_XOR},
    {"|", "bitwise_or", BITWISE_OR},
    {"==", "equal", COMPARISON},
    {"!=", "not_equal", COMPARISON},
    {"<=", "less_equal", COMPARISON},
    {">=", "greater_equal", COMPARISON},
    {"<", "less", COMPARISON},
    {">", "greater", COMPARISON},
    {"?", "where", CONDITIONAL},
    {0},
};

typedef struct parser {
    const char *text;
    int offset, nesting;
    calc_names *names;
    calc_expression *expression;
} parser;

static bool parse_level(parser *p, precedence least);

static bool point_at(const parser *p, int offset)
{
    io_point_failure_at(p->text, offset);
    return false;
}

// Skips spaces, and gives the text from there on.
static const char *peek(parser *p)
{
    while (isspace((unsigned char)p->text[p->offset]))
        p->offset++;
    return p->text + p->offset;
}

static bool take(parser *p, char symbol)
{
    const bool found = *peek(p) == symbol;
    p->offset += found;
    return found;
}

static bool fail_expecting(parser *p, const char *expected)
{
    const unsigned char next = *peek(p);
    if (!next)
        return FAIL_AT(p, p->offset, "expected %s, but the expression ends", expected);
    if (!isprint(next))
        return FAIL_AT(p, p->offset, "expected %s, not a character outside plain ASCII", expected);
    return FAIL_AT(p, p->offset, "expected %s, not '%c'", expected, next);
}

static bool add_node(parser *p, calc_node node)
{
    p->expression->nodes[p->expression->node_count++] = node;
    return true;
}

static bool add_call(parser *p, int offset, const char *function, int argument_count)
{
    calc_node node = {CALC_CALL, offset};
    return calc_find_call(function, argument_count, &node.call) ? add_node(p, node)
                                                                : point_at(p, offset);
}

static bool parse_nested(parser *p, precedence least)
{
    if (p->nesting == CALC_MAX_NESTING)
        return FAIL_AT(p, p->offset, "the expression is nested more than %d deep",
                       CALC_MAX_NESTING);
    p->nesting++;
    const bool parsed = parse_level(p, least);
    p->nesting--;
    return parsed;
}

// After the opening bracket.
static bool parse_list(parser *p, char closing, int *count)
{
    for (*count = 1;; ++*count) {
        TRY(parse_nested(p, CONDITIONAL));
        if (take(p, closing))
            return true;
        if (!take(p, ','))
            return fail_expecting(p, closing == ')' ? "an operator or ')'" : "an operator or ']'");
    }
}

static bool parse_brackets(parser *p, int start, char closing)
{
    int count;
    TRY(parse_list(p, closing, &count));
    if (count == 3)
        return add_node(p, (calc_node){CALC_TRIPLE, start});
    return count == 1 ||
           FAIL_AT(p, start, "a constant has 1 channel, or 3 for r, g and b, but not %d", count);
}

static bool parse_channel(parser *p, int start, calc_part part)
{
    int count;
    TRY(parse_list(p, ')', &count));
    calc_node *last = &p->expression->nodes[p->expression->node_count - 1];
    if (count != 1 || last->kind != CALC_FILE || last->file.part != CALC_COLOUR)
        return FAIL_AT(p, start, "%.*s takes the name of one image or video",
                       calc_name_length(p->text + start), p->text + start);
    last->file.part = part;
    last->offset = start;
    return true;
}

static bool parse_call(parser *p, int start, int length)
{
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    char name[64];
    snprintf(name, sizeof name, "%.*s", length, p->text + start);
    for (calc_part part = CALC_RED; part <= CALC_ALPHA; part++)
        if (!strcmp(name, channels[part]))
            return parse_channel(p, start, part);
    if (!calc_function_exists(name))
        return FAIL_AT(p, start, "unknown function '%s'; 'foveal calc --help' lists them", name);
    int count = 0;
    return (take(p, ')') || parse_list(p, ')', &count)) && add_call(p, start, name, count);
}

static bool add_constant(parser *p, int start, fov_value constant)
{
    return add_node(p, (calc_node){CALC_CONSTANT, start, .constant = constant});
}

static bool add_name(parser *p, int start, int length)
{
    const char *text = p->text + start;
    calc_name *name = calc_find_name(p->names, text, length);
    if (!name && length == 2 && !strncmp(text, "pi", length))
        return add_constant(p, start, FOV_CONSTANT(M_PI));
    if (!name)
        return FAIL_AT(p, start, "unknown name '%.*s'; define it with %.*s=VALUE", length, text,
                       length, text);
    name->used = true;
    return name->path ? add_node(p, (calc_node){CALC_FILE, start, .file = {name, CALC_COLOUR}})
                      : add_constant(p, start, name->constant);
}

static bool parse_operand(parser *p)
{
    const char *next = peek(p);
    const int start = p->offset, length = calc_name_length(next);
    if (length) {
        p->offset += length;
        return take(p, '(') ? parse_call(p, start, length) : add_name(p, start, length);
    }
    if (isdigit((unsigned char)next[*next == '.'])) {
        char *end;
        const double number = strtod(next, &end);
        p->offset += (int)(end - next);
        return add_constant(p, start, FOV_CONSTANT(number));
    }
    if (take(p, '(') || take(p, '['))
        return parse_brackets(p, start, *next == '(' ? ')' : ']');
    if (take(p, '+'))
        return parse_nested(p, PREFIX);
    const char *prefix = take(p, '-')   ? "negative"
                         : take(p, '~') ? "bitwise_not"
                         : take(p, '!') ? "logical_not"
                                        : NULL;
    if (!prefix)
        return fail_expecting(p, "a number, a name or '('");
    return parse_nested(p, PREFIX) && add_call(p, start, prefix, 1);
}

static const infix *peek_infix(parser *p)
{
    const char *next = peek(p);
    for (const infix *found = infixes; found->symbol; found++)
        if (!strncmp(next, found->symbol, strlen(found->symbol)))
            return found;
    return NULL;
}

static bool parse_right_side(parser *p, precedence level)
{
    if (level == POWER)
        return parse_nested(p, PREFIX);
    if (level != CONDITIONAL)
        return parse_level(p, level + 1);
    return parse_nested(p, CONDITIONAL) && (take(p, ':') || fail_expecting(p, "':'")) &&
           parse_nested(p, CONDITIONAL);
}

static bool parse_level(parser *p, precedence least)
{
    TRY(parse_operand(p));
    bool compared = false;
    for (const infix *next; (next = peek_infix(p)) && next->level >= least;) {
        const int start = p->offset;
        // Python and C read such a chain differently, so neither reading is safe.
        if (compared && next->level == COMPARISON)
            return FAIL_AT(p, start, "comparisons do not chain; write (a < b) & (b < c)");
        compared = next->level == COMPARISON;
        p->offset += (int)strlen(next->symbol);
        TRY(parse_right_side(p, next->level));
        TRY(add_call(p, start, next->function, next->level == CONDITIONAL ? 3 : 2));
    }
    return true;
}

static bool is_reduction(const calc_node *node)
{
    return node->kind == CALC_CALL && !node->call.function.build;
}

bool calc_parse(const char *text, calc_names *names, calc_expression *expression)
{
    if (strnlen(text, CALC_MAX_LENGTH + 1) > CALC_MAX_LENGTH)
        return FAIL("the expression is longer than %d characters", CALC_MAX_LENGTH);
    expression->text = text;
    expression->node_count = 0;
    parser p = {text, .names = names, .expression = expression};
    TRY(parse_level(&p, CONDITIONAL));
    if (*peek(&p))
        return fail_expecting(&p, "an operator");
    for (int i = 0; i < expression->node_count - 1; i++) {
        const calc_node *node = &expression->nodes[i];
        if (is_reduction(node))
            return FAIL_AT(&p, node->offset,
                           "%s reduces a whole frame, so it can only be the outermost function",
                           node->call.function.name);
    }
    return true;
}

const calc_call *calc_reduction_of(const calc_expression *expression)
{
    const calc_node *last = &expression->nodes[expression->node_count - 1];
    return is_reduction(last) ? &last->call : NULL;
}
