// What a name on the command line stands for: a file, a numbered sequence of pictures such as
// f%04d.png, or "-" for a pipe.
#ifndef FOV_IO_PATH_H
#define FOV_IO_PATH_H

#include <limits.h>
#include <stdbool.h>

typedef struct io_path_parts {
    char folder[PATH_MAX];
    char name[NAME_MAX + 1];
} io_path_parts;

const char *io_path_base_name(const char *path);

bool io_path_is_pipe(const char *path);
bool io_path_is_sequence(const char *path);

// Whether the name is that of one picture, and not of a video, an animation or a sequence.
bool io_path_is_picture(const char *path);

// Not so a pipe or a device.
bool io_path_can_be_reread(const char *path);

bool io_path_split(const char *path, io_path_parts *parts);

// Whether the file, or any picture of the sequence, exists.
bool io_path_exists(const char *path);

// How many pictures of the sequence exist, whatever gaps lie between their numbers.
long io_path_count(const char *path);

// Whether writing `output` could replace any of `other`, under whatever name. If `other` is "-",
// it is whatever standard input is redirected from.
bool io_paths_collide(const char *output, const char *other);

// Fails if they collide. Either may be NULL.
bool io_path_spares(const char *output, const char *input);

// For FFmpeg, which would take a name like "a:b.mkv" for a protocol. Free it with av_free.
// NULL if memory ran out.
char *io_path_url(const char *path);

#endif
