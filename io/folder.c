#include "io/folder.h"

#include "io/failure.h"

#include <libavformat/avformat.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool io_is_folder(const char *path)
{
    struct stat file;
    return !stat(path, &file) && S_ISDIR(file.st_mode);
}

// Some of these this FFmpeg may not decode. They are then reported, not passed over.
bool io_has_picture_extension(const char *path)
{
    return av_match_ext(path, "jpg,jpeg,jpe,jfif,png,bmp,tif,tiff,webp,gif,pbm,pgm,ppm,pnm,pam,tga,"
                              "jp2,jxl,avif,heic,heif,qoi,exr,dpx");
}

char *io_path_in(const char *folder, const char *name)
{
    const size_t length = strlen(folder);
    char *path;
    if (asprintf(&path, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name) >=
        0)
        return path;
    io_set_failure("out of memory for a file name");
    return NULL;
}

bool io_sources_add(io_sources *sources, const char *path, bool is_video)
{
    if (sources->count == sources->room) {
        const size_t room = 2 * sources->room + 16;
        io_source *items = reallocarray(sources->items, room, sizeof *items);
        if (!items)
            return FAIL("out of memory for a list of files");
        sources->items = items;
        sources->room = room;
    }
    char *copy = strdup(path);
    if (!copy)
        return FAIL("out of memory for a list of files");
    sources->items[sources->count++] = (io_source){copy, is_video};
    return true;
}

static bool add_entry(io_sources *sources, const char *folder, const char *name)
{
    if (name[0] == '.' || !io_has_picture_extension(name))
        return true;
    char *path = io_path_in(folder, name);
    TRY(path);
    struct stat file;
    // A broken link stays, to be reported.
    const bool wanted = stat(path, &file) || S_ISREG(file.st_mode);
    const bool done = !wanted || io_sources_add(sources, path, false);
    free(path);
    return done;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const io_source *)a)->path, ((const io_source *)b)->path);
}

bool io_sources_add_folder(io_sources *sources, const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return FAIL("%s: cannot read: %s", folder, strerror(errno));
    const size_t first = sources->count;
    bool added = true;
    for (const struct dirent *entry; added && (entry = readdir(listing));)
        added = add_entry(sources, folder, entry->d_name);
    closedir(listing);
    TRY(added);
    if (sources->count == first)
        return FAIL("%s: holds no pictures; subfolders and videos are not searched", folder);
    qsort(sources->items + first, sources->count - first, sizeof *sources->items, by_path);
    return true;
}

void io_sources_release(io_sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].path);
    free(sources->items);
    *sources = (io_sources){0};
}
