// What detect's operands stand for.
#ifndef FOV_CLI_DETECT_INPUTS_H
#define FOV_CLI_DETECT_INPUTS_H

#include "io/folder.h"

#include <foveal/image.h>

// A table's header has to know before any frame is searched. A file that cannot be read counts as a
// picture, and fails in its turn.
bool detect_is_video(const char *path);
bool detect_has_video(const io_sources *sources);

// As the outputs call it.
const char *detect_input_name(const io_source *source);

// Sets *name to one that two sources have, or to NULL.
bool detect_find_shared_name(const io_sources *sources, const char **name);

// A mask on the queue's device, set where the picture is not black. Release it even if this fails.
bool detect_load_mask(const char *path, fov_queue *queue, fov_device *device, fov_image *mask);

#endif
