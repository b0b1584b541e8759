// An XML document as a tree of elements.
#ifndef FOV_IO_XML_DOCUMENT_H
#define FOV_IO_XML_DOCUMENT_H

#include <stdbool.h>
#include <stddef.h>

#define XML_CAUSE_SIZE 256

typedef struct xml_element {
    struct xml_element *parent, *first_child, *last_child, *next;
    char *text;  // Its own, without its children's. NULL if there is none.
    size_t length, capacity;
    int children, line;
    char name[];
} xml_element;

// Gives the root, or NULL and one line on why not.
xml_element *fov_xml_parse(const char *bytes, size_t size, char cause[XML_CAUSE_SIZE]);

void fov_xml_free(xml_element *root);

#endif
