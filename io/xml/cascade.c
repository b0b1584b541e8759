// OpenCV's XML into the arrays of fov_cascade_create, which checks what they mean. This file checks
// only that the fields are there and hold the right count of numbers.
#include "io/xml/document.h"

#include <foveal/cascade_xml.h>

#include <zlib.h>

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define FIRST_READ_BYTES ((size_t)1 << 14)
#define SPACE " \t\r\n"
#define OBJECT_WIDTH 0.615F  // Of the window's, which makes a person 0.41 as wide as tall.
#define OBJECT_HEIGHT 0.75F
#define THRESHOLD 185  // About one false alarm in ten photographs, with the model of 2013.

typedef struct reader {
    locale_t numbers;  // The program's own locale may write them with commas.
    bool corners;      // A rect holds its far corner, not its size.
    fov_cascade_octave octaves[FOV_CASCADE_MAX_OCTAVES];
    char cause[XML_CAUSE_SIZE];
} reader;

__attribute__((format(printf, 3, 4))) static void blame(reader *in, const xml_element *where,
                                                        const char *format, ...)
{
    const int length = snprintf(in->cause, sizeof in->cause, "line %d: ", where->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->cause + length, sizeof in->cause - (size_t)length, format, arguments);
    va_end(arguments);
}

#define REFUSE(...) (blame(__VA_ARGS__), false)

static const xml_element *child(const xml_element *parent, const char *name)
{
    const xml_element *element = parent->first_child;
    while (element && strcmp(element->name, name) != 0)
        element = element->next;
    return element;
}

static bool need(reader *in, const xml_element *parent, const char *name, const xml_element **field)
{
    *field = child(parent, name);
    return *field || REFUSE(in, parent, "%s: is missing", name);
}

static bool says(const xml_element *field, const char *word)
{
    if (!field || !field->text)
        return false;
    const char *text = field->text + strspn(field->text, SPACE "\"");
    const size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && !text[length + strspn(text + length, SPACE "\"")];
}

// Bit i of `whole` says that number i is an integer.
static bool read_numbers(reader *in, const xml_element *parent, const char *name, int count,
                         unsigned whole, double *numbers)
{
    const xml_element *field;
    if (!need(in, parent, name, &field))
        return false;
    const char *text = field->text ? field->text : "";
    for (int i = 0; i < count; i++) {
        text += strspn(text, SPACE);
        if (!*text)
            return REFUSE(in, field, "%s: has %d numbers, not %d", name, i, count);
        char *end;
        const double number = numbers[i] = strtod_l(text, &end, in->numbers);
        const size_t length = strcspn(text, SPACE);
        const bool is_whole = fabs(number) <= 1e9 && number == rint(number);
        if (end != text + length || !(whole >> i & 1 ? is_whole : isfinite((float)number)))
            return REFUSE(in, field, "%s: '%.*s' is not a %s", name, length < 30 ? (int)length : 30,
                          text, whole >> i & 1 ? "whole number within 1e9" : "finite number");
        text = end;
    }
    return !text[strspn(text, SPACE)] || REFUSE(in, field, "%s: has over %d numbers", name, count);
}

static bool read_int(reader *in, const xml_element *parent, const char *name, int *value)
{
    double number;
    if (!read_numbers(in, parent, name, 1, 1, &number))
        return false;
    *value = (int)number;
    return true;
}

static bool read_features(reader *in, const xml_element *list, fov_cascade_octave *octave)
{
    fov_cascade_feature *feature = calloc((size_t)list->children + 1, sizeof *feature);
    octave->features = feature;
    octave->feature_count = list->children;
    if (!feature)
        return REFUSE(in, list, "features: out of memory");
    for (const xml_element *item = list->first_child; item; item = item->next, feature++) {
        double rect[4];
        if (!read_int(in, item, "channel", &feature->channel) ||
            !read_numbers(in, item, "rect", 4, 15, rect))
            return false;
        feature->x = (int32_t)rect[0];
        feature->y = (int32_t)rect[1];
        feature->width = (int32_t)(rect[2] - (in->corners ? rect[0] : 0));
        feature->height = (int32_t)(rect[3] - (in->corners ? rect[1] : 0));
    }
    return true;
}

// A node's first two numbers are links, which a few published trees have wrong. Position decides.
static bool read_trees(reader *in, const xml_element *list, fov_cascade_octave *octave)
{
    const size_t room = (size_t)list->children + 1;
    fov_cascade_node *node = calloc(room, 3 * sizeof *node);
    float *leaf = calloc(room, 4 * sizeof *leaf), *rejection = calloc(room, sizeof *rejection);
    octave->nodes = node;
    octave->leaves = leaf;
    octave->rejections = rejection;
    if (!node || !leaf || !rejection)
        return REFUSE(in, list, "trees: out of memory");
    for (const xml_element *item = list->first_child; item; item = item->next) {
        double threshold, nodes[12], leaves[4];
        if (!read_numbers(in, item, "treeThreshold", 1, 0, &threshold) ||
            !read_numbers(in, item, "internalNodes", 12, 0x444, nodes) ||
            !read_numbers(in, item, "leafValues", 4, 0, leaves))
            return false;
        *rejection++ = (float)threshold;
        for (int i = 0; i < 3; i++)
            *node++ = (fov_cascade_node){(int32_t)nodes[4 * i + 2], (float)nodes[4 * i + 3]};
        for (int i = 0; i < 4; i++)
            *leaf++ = (float)leaves[i];
    }
    return true;
}

static bool read_octave(reader *in, const xml_element *item, fov_cascade_octave *octave)
{
    const xml_element *trees, *features;
    if (!read_int(in, item, "scale", &octave->scale) ||
        !read_int(in, item, "weaks", &octave->tree_count) || !need(in, item, "trees", &trees) ||
        !need(in, item, "features", &features))
        return false;
    if (octave->tree_count != trees->children)
        return REFUSE(in, child(item, "weaks"), "weaks: is %d, but there are %d trees",
                      octave->tree_count, trees->children);
    return read_trees(in, trees, octave) && read_features(in, features, octave);
}

// octavesNum is wrong in the published files, so it is not read.
static bool read_cascade(reader *in, const xml_element *root, fov_cascade_arrays *arrays)
{
    const xml_element *model = root->first_child, *stage, *feature, *octaves;
    if (strcmp(root->name, "opencv_storage") != 0 || !model)
        return REFUSE(in, root, "opencv_storage: is missing or empty");
    int shrinkage;
    if (!need(in, model, "stageType", &stage) || !need(in, model, "featureType", &feature))
        return false;
    if (!says(stage, "BOOST"))
        return REFUSE(in, stage, "stageType: is not BOOST");
    if (!says(feature, "ICF") && !says(feature, "HOG6MagLuv"))
        return REFUSE(in, feature, "featureType: is not ICF or HOG6MagLuv: not a soft cascade");
    if (!read_int(in, model, "width", &arrays->window_width) ||
        !read_int(in, model, "height", &arrays->window_height) ||
        !read_int(in, model, "shrinkage", &shrinkage) || !need(in, model, "octaves", &octaves))
        return false;
    if (shrinkage != FOV_CASCADE_CELL_SIDE)
        return REFUSE(in, child(model, "shrinkage"), "shrinkage: is %d, not %d", shrinkage,
                      FOV_CASCADE_CELL_SIDE);
    if (octaves->children > FOV_CASCADE_MAX_OCTAVES)
        return REFUSE(in, octaves, "octaves: there are %d, not from 1 to %d", octaves->children,
                      FOV_CASCADE_MAX_OCTAVES);

    in->corners = says(child(model, "featureFormat"), "BOX");
    arrays->object_width = OBJECT_WIDTH * (float)arrays->window_width;
    arrays->object_height = OBJECT_HEIGHT * (float)arrays->window_height;
    for (const xml_element *item = octaves->first_child; item; item = item->next)
        if (!read_octave(in, item, &in->octaves[arrays->octave_count++]))
            return false;
    return true;
}

static fov_status decode_xml(const char *path, const char *bytes, size_t size, fov_cascade **model)
{
    reader in = {newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    if (!in.numbers)
        return fov_cascade_refuse(path, strerror(errno));
    fov_cascade_arrays arrays = {sizeof arrays, FOV_CASCADE_INTEGRAL, .threshold = THRESHOLD,
                                 .octaves = in.octaves};
    xml_element *root = fov_xml_parse(bytes, size, in.cause);
    fov_status status = FOV_OK;
    if (!root || !read_cascade(&in, root, &arrays))
        status = fov_cascade_refuse(path, in.cause);
    else if (fov_cascade_create(&arrays, model) != FOV_OK)
        status = fov_cascade_refuse(path, fov_last_error());

    for (int i = 0; i < arrays.octave_count; i++) {
        free((void *)in.octaves[i].features);
        free((void *)in.octaves[i].nodes);
        free((void *)in.octaves[i].leaves);
        free((void *)in.octaves[i].rejections);
    }
    fov_xml_free(root);
    freelocale(in.numbers);
    return status;
}

// Stops one byte past the limit. The caller frees the bytes. False if memory ran out.
static bool read_all(gzFile file, char **bytes, size_t *size)
{
    const size_t most = FOV_CASCADE_MAX_XML_BYTES + 1;
    for (size_t room = 0; *size == room && room < most;) {
        room = MIN(room ? 8 * room : FIRST_READ_BYTES, most);
        char *grown = realloc(*bytes, room);
        if (!grown)
            return false;
        *bytes = grown;
        *size += gzfread(grown + *size, 1, room - *size, file);
    }
    return true;
}

// zlib passes a file that is not gzipped through.
static fov_status read_file(const char *path, char **bytes, size_t *size)
{
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return fov_cascade_refuse(path, strerror(errno));
    int code = Z_MEM_ERROR;
    if (read_all(file, bytes, size))
        gzerror(file, &code);
    const char *cause = code == Z_ERRNO                     ? strerror(errno)
                        : code == Z_MEM_ERROR               ? "out of memory"
                        : code == Z_BUF_ERROR               ? "gzip: the file is truncated"
                        : code != Z_OK                      ? "gzip: the file is damaged"
                        : *size > FOV_CASCADE_MAX_XML_BYTES ? "size: is over 64 MiB"
                                                            : NULL;
    gzclose(file);
    return cause ? fov_cascade_refuse(path, cause) : FOV_OK;
}

fov_status fov_cascade_load_any(const char *path, fov_cascade **model)
{
    if (!path || !model)
        return fov_cascade_load(path, model);
    char *bytes = NULL;
    size_t size = 0;
    fov_status status = read_file(path, &bytes, &size);
    if (status == FOV_OK && size > 0 && bytes[0] != 'F')  // No XML starts as our format does.
        status = decode_xml(path, bytes, size, model);
    else if (status == FOV_OK && fov_cascade_decode(bytes, size, model) != FOV_OK)
        status = fov_cascade_refuse(path, fov_last_error());
    free(bytes);
    return status;
}
