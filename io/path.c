#include "io/path.h"

#include "io/failure.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_DIGITS 12

const char *io_path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool io_path_is_pipe(const char *path)
{
    return !strcmp(path, "-");
}

bool io_path_is_sequence(const char *path)
{
    const char *name = io_path_base_name(path);
    char first[NAME_MAX + 1];
    if (av_get_frame_filename(first, sizeof first, name, 1) || !access(path, F_OK))
        return false;
    if (strlen(first) > strlen(name) + MAX_DIGITS)  // As in my%20dog.jpg.
        return false;
    const AVOutputFormat *format = av_guess_format(NULL, name, NULL);
    return format && !strcmp(format->name, "image2");
}

bool io_path_is_picture(const char *path)
{
    const AVOutputFormat *format = av_guess_format(NULL, path, NULL);
    return format && av_match_name(format->name, "image2,webp,avif") && !io_path_is_sequence(path);
}

bool io_path_can_be_reread(const char *path)
{
    struct stat file;
    return !io_path_is_pipe(path) && (stat(path, &file) || S_ISREG(file.st_mode));
}

bool io_path_split(const char *path, io_path_parts *parts)
{
    const char *name = io_path_base_name(path);
    if (strlen(path) >= sizeof parts->folder || strlen(name) >= sizeof parts->name)
        return FAIL("%s: the name is too long", path);
    av_strlcpy(parts->name, name, sizeof parts->name);
    if (name == path)
        av_strlcpy(parts->folder, "./", sizeof parts->folder);
    else
        av_strlcpy(parts->folder, path, (size_t)(name - path) + 1);
    return true;
}

// Whether the pattern gives this name for some number, which would have to be among its digits.
static bool pattern_gives(const char *pattern, const char *name)
{
    for (const char *start = name; *start; start++) {
        int number = 0;
        for (const char *digit = start; isdigit((unsigned char)*digit) && number < INT_MAX / 10;
             digit++) {
            number = 10 * number + (*digit - '0');
            char given[NAME_MAX + 1];
            if (!av_get_frame_filename(given, sizeof given, pattern, number) &&
                !strcmp(given, name))
                return true;
        }
    }
    return false;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

typedef bool file_test(const struct stat *file, const void *context);

// Whether any existing file that the path stands for passes the test.
static bool any_file(const char *path, file_test *test, const void *context)
{
    struct stat file;
    if (io_path_is_pipe(path))
        return !fstat(STDIN_FILENO, &file) && test(&file, context);
    if (!io_path_is_sequence(path))
        return !stat(path, &file) && test(&file, context);

    io_path_parts parts;
    DIR *folder = io_path_split(path, &parts) ? opendir(parts.folder) : NULL;
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));)
        found = pattern_gives(parts.name, entry->d_name) &&
                !fstatat(dirfd(folder), entry->d_name, &file, 0) && test(&file, context);
    closedir(folder);
    return found;
}

static bool is_any(const struct stat *file, const void *unused)
{
    (void)file, (void)unused;
    return true;
}

static bool is_same(const struct stat *file, const void *other)
{
    return same_file(file, other);
}

static bool is_among(const struct stat *file, const void *path)
{
    return any_file(path, is_same, file);
}

bool io_path_exists(const char *path)
{
    return any_file(path, is_any, NULL);
}

static bool count_file(const struct stat *unused, const void *counter)
{
    (void)unused;
    ++**(long *const *)counter;
    return false;
}

long io_path_count(const char *path)
{
    long count = 0, *counter = &count;
    any_file(path, count_file, (const void *)&counter);
    return count;
}

// This also finds a collision between files that do not exist yet.
static bool names_collide(const char *a, const char *b)
{
    io_path_parts first, second;
    struct stat first_folder, second_folder;
    if (!io_path_split(a, &first) || !io_path_split(b, &second) ||
        stat(first.folder, &first_folder) || stat(second.folder, &second_folder) ||
        !same_file(&first_folder, &second_folder))
        return false;
    return !strcmp(first.name, second.name) || pattern_gives(first.name, second.name) ||
           pattern_gives(second.name, first.name);
}

bool io_paths_collide(const char *output, const char *other)
{
    if (io_path_is_pipe(output))
        return false;
    if (names_collide(output, other))
        return true;
    if (!io_path_is_sequence(output) || !io_path_is_sequence(other))
        return any_file(output, is_among, other);

    // Comparing every picture with every other would be quadratic. Two spellings of one sequence,
    // such as %3d and %03d, meet at the first number, or at the first with more digits.
    io_path_parts parts;
    char name[NAME_MAX + 1], picture[sizeof parts.folder + sizeof name];
    TRY(io_path_split(output, &parts));
    for (int number = 1; number < INT_MAX / 10; number *= 10) {
        av_get_frame_filename(name, sizeof name, parts.name, number);
        snprintf(picture, sizeof picture, "%s%s", parts.folder, name);
        if (any_file(picture, is_among, other))
            return true;
    }
    return false;
}

bool io_path_spares(const char *output, const char *input)
{
    return !output || !input || !io_paths_collide(output, input) ||
           FAIL("%s: is the same file as an input", output);
}

char *io_path_url(const char *path)
{
    if (!io_path_is_sequence(path))
        return av_asprintf("file:%s", path);

    // Only the last part is a pattern, so a % in a folder's name is doubled.
    const char *name = io_path_base_name(path);
    char *folder = av_strndup(path, (size_t)(name - path));
    char *escaped = folder ? av_strireplace(folder, "%", "%%") : NULL;
    char *url = escaped ? av_asprintf("file:%s%s", escaped, name) : NULL;
    av_free(escaped);
    av_free(folder);
    return url;
}
