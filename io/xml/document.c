#include "io/xml/document.h"

#include <expat.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 32,
    MAX_ELEMENTS = 1 << 20,  // Attributes count too.
    MAX_TAG_BYTES = 1 << 20,
    PIECE_BYTES = 1 << 18,
};

typedef struct builder {
    XML_Parser parser;
    xml_element *root, *open;
    int depth, elements;
    const char *refusal;
} builder;

// Expat may still deliver an event or two afterwards.
static void refuse(builder *tree, const char *why)
{
    tree->refusal = why;
    XML_StopParser(tree->parser, XML_FALSE);
}

static void open_element(void *context, const char *name, const char **attributes)
{
    builder *tree = context;
    if (tree->refusal)
        return;
    for (; *attributes; attributes += 2)
        tree->elements++;
    if (++tree->depth > MAX_DEPTH || ++tree->elements > MAX_ELEMENTS) {
        refuse(tree, "elements are too deep or too many for a model");
        return;
    }
    xml_element *element = calloc(1, sizeof *element + strlen(name) + 1), *parent = tree->open;
    if (!element) {
        refuse(tree, "out of memory");
        return;
    }
    memcpy(element->name, name, strlen(name) + 1);
    element->line = (int)XML_GetCurrentLineNumber(tree->parser);
    element->parent = parent;
    if (parent) {
        *(parent->children++ ? &parent->last_child->next : &parent->first_child) = element;
        parent->last_child = element;
    } else {
        tree->root = element;
    }
    tree->open = element;
}

static void close_element(void *context, const char *name)
{
    (void)name;
    builder *tree = context;
    if (tree->refusal)
        return;
    tree->open = tree->open->parent;
    tree->depth--;
}

static void add_text(void *context, const char *text, int length)
{
    builder *tree = context;
    xml_element *element = tree->open;
    if (tree->refusal || element->children)
        return;
    const size_t needed = element->length + (size_t)length + 1;
    if (needed > element->capacity) {
        char *grown = realloc(element->text, 2 * needed);
        if (!grown) {
            refuse(tree, "out of memory");
            return;
        }
        element->text = grown;
        element->capacity = 2 * needed;
    }
    memcpy(element->text + element->length, text, (size_t)length);
    element->length += (size_t)length;
    element->text[element->length] = '\0';
}

// Its entities could expand without bound.
static void open_doctype(void *context, const char *name, const char *system, const char *public,
                         int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    refuse(context, "a model has no DOCTYPE");
}

// Expat holds a whole tag before it reports any of it, in many times its size.
static bool parse_in_pieces(builder *tree, const char *bytes, size_t size)
{
    for (size_t at = 0;; at += PIECE_BYTES) {
        const bool is_last = size - at <= PIECE_BYTES;
        const int length = is_last ? (int)(size - at) : PIECE_BYTES;
        if (XML_Parse(tree->parser, bytes + at, length, is_last) != XML_STATUS_OK)
            return false;
        if (is_last)
            return true;
        if (XML_GetCurrentByteIndex(tree->parser) + MAX_TAG_BYTES < (XML_Index)at) {
            tree->refusal = "a tag or comment is over 1 MiB";
            return false;
        }
    }
}

xml_element *fov_xml_parse(const char *bytes, size_t size, char cause[XML_CAUSE_SIZE])
{
    builder tree = {XML_ParserCreate(NULL)};
    if (!tree.parser) {
        snprintf(cause, XML_CAUSE_SIZE, "out of memory");
        return NULL;
    }
    XML_SetUserData(tree.parser, &tree);
    XML_SetElementHandler(tree.parser, open_element, close_element);
    XML_SetCharacterDataHandler(tree.parser, add_text);
    XML_SetStartDoctypeDeclHandler(tree.parser, open_doctype);
    if (!parse_in_pieces(&tree, bytes, size)) {
        const xml_element *field = tree.open;
        while (field && field->parent && strcmp(field->name, "_") == 0)
            field = field->parent;
        const enum XML_Error code = XML_GetErrorCode(tree.parser);
        const bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
        const char *why = cut && field ? "the file is truncated" : XML_ErrorString(code);
        snprintf(cause, XML_CAUSE_SIZE, "line %lu: %.60s: %s",
                 XML_GetCurrentLineNumber(tree.parser),
                 field ? field->name : "is neither a Foveal model nor OpenCV's XML",
                 tree.refusal ? tree.refusal : why);
        fov_xml_free(tree.root);
        tree.root = NULL;
    }
    XML_ParserFree(tree.parser);
    return tree.root;
}

void fov_xml_free(xml_element *root)
{
    while (root) {
        xml_element *next = root->next;
        fov_xml_free(root->first_child);
        free(root->text);
        free(root);
        root = next;
    }
}
