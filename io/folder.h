// Lists of input files, and the pictures of a folder.
#ifndef FOV_IO_FOLDER_H
#define FOV_IO_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct io_source {
    char *path;
    bool is_video;  // Otherwise it must be a picture, and only its first frame is read.
} io_source;

// Start at zero.
typedef struct io_sources {
    io_source *items;
    size_t count, room;
} io_sources;

bool io_is_folder(const char *path);
bool io_has_picture_extension(const char *path);

// A new string, "folder/name", to be freed. NULL on failure.
char *io_path_in(const char *folder, const char *name);

bool io_sources_add(io_sources *sources, const char *path, bool is_video);

// Adds the files with a picture's extension in the order of their names' bytes, but no hidden ones
// and no subfolders. Fails if there are none.
bool io_sources_add_folder(io_sources *sources, const char *folder);

// Orders them by name, with 9 before 10.
void io_sources_sort_by_number(io_sources *sources);

// Fail if writing an output could replace a source. `output` may be NULL.
bool io_sources_spare(const io_sources *sources, const char *output);
bool io_sources_spare_all(const io_sources *sources, const io_sources *outputs);

void io_sources_release(io_sources *sources);

#endif
