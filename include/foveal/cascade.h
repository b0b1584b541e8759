// Soft cascades: the models that detect.h runs and train.h makes.
// docs/detection.md gives the method and the file format.
#ifndef FOVEAL_CASCADE_H
#define FOVEAL_CASCADE_H

#include <foveal/base.h>

// A model in host memory. It never changes, so threads and detectors may share it.
typedef struct fov_cascade fov_cascade;

typedef enum fov_cascade_kind {
    // Ours. A feature is one cell of one of 40 planes, at each level of an image pyramid.
    FOV_CASCADE_CELLS,
    // OpenCV's. A feature is a rectangle's sum in one of 10 channels, rescaled for each level.
    FOV_CASCADE_INTEGRAL,
} fov_cascade_kind;

#define FOV_CASCADE_CELL_SIDE 4  // Pixels along a cell's side.
#define FOV_CASCADE_MIN_WINDOW 8
#define FOV_CASCADE_MAX_WINDOW 512
#define FOV_CASCADE_MAX_OCTAVES 8
#define FOV_CASCADE_MAX_TREES 16384     // Of an octave.
#define FOV_CASCADE_MAX_FEATURES 65536  // Of an octave.

// Owned by the model. The library may append fields.
typedef struct fov_cascade_info {
    fov_cascade_kind kind;
    int window_width, window_height;    // What the trees look at, in pixels at scale 1.
    float object_width, object_height;  // The box in its middle that a detection reports.
    int trees;                          // Of all octaves.
    float threshold;                    // The detector's default.
} fov_cascade_info;

// Each call that gives a model gives one reference to it, and leaves *model alone if it fails.

// The built-in model for upright people. Its threshold gives about one false alarm in ten images.
FOV_API fov_status fov_cascade_people(fov_cascade **model);

// Read Foveal's model format, from memory or from a file; cascade_xml.h reads OpenCV's too.
// The bytes are not trusted: FOV_ERR_IO names the field that is cut short, damaged or out of range.
FOV_API fov_status fov_cascade_decode(const void *bytes, size_t size, fov_cascade **model);
FOV_API fov_status fov_cascade_load(const char *path, fov_cascade **model);

// Gives the model in Foveal's format, as bytes that live as long as it does.
// Returns FOV_ERR_UNSUPPORTED for FOV_CASCADE_INTEGRAL.
FOV_API fov_status fov_cascade_encode(const fov_cascade *model, const void **bytes, size_t *size);

// Add a reference and return the model; drop one and clear the handle. Both take NULL.
FOV_API fov_cascade *fov_cascade_retain(fov_cascade *model);
FOV_API void fov_cascade_release(fov_cascade **model);

FOV_API const fov_cascade_info *fov_cascade_describe(const fov_cascade *model);

// A rectangle in the cells of its octave's window.
typedef struct fov_cascade_feature {
    int32_t channel, x, y, width, height;
} fov_cascade_feature;

// CELLS: feature is (plane * rows + y) * columns + x in the window's cells, and the node goes right
// if that byte is over the threshold, a whole number up to 255.
// INTEGRAL: feature indexes the octave's list, and the node goes right if its sum reaches the
// threshold.
typedef struct fov_cascade_node {
    int32_t feature;
    float threshold;
} fov_cascade_node;

// Trees for a window 2^scale times the model's. They have depth 3 for CELLS and 2 for INTEGRAL.
typedef struct fov_cascade_octave {
    int32_t scale;  // 0 for CELLS, which has one octave. Else from -3 to 4.
    int32_t tree_count, feature_count;
    const fov_cascade_feature *features;  // Only for INTEGRAL.
    const fov_cascade_node *nodes;        // 7 or 3 a tree. Node i leads to 2i + 1 and 2i + 2.
    // 8 a tree, which CELLS rounds to 64ths from -127 to 127; or 4, from -1000 to 1000.
    const float *leaves;
    const float *rejections;  // A window ends at the first tree where its score is no more.
} fov_cascade_octave;

typedef struct fov_cascade_arrays {
    size_t size;  // Set by FOV_PARAMS.
    fov_cascade_kind kind;
    int window_width, window_height;    // Multiples of FOV_CASCADE_CELL_SIDE.
    float object_width, object_height;  // From 4 pixels to the window's size.
    float threshold;
    int octave_count;
    const fov_cascade_octave *octaves;
} fov_cascade_arrays;

// Makes a model of a copy of the arrays. FOV_ERR_ARGUMENT names a field that is out of range.
FOV_API fov_status fov_cascade_create(const fov_cascade_arrays *arrays, fov_cascade **model);

// For a reader of another format: makes "path: cause" the thread's message, and gives FOV_ERR_IO.
FOV_API fov_status fov_cascade_refuse(const char *path, const char *cause);

#endif
