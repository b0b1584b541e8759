#include "io/folder.h"

#include "io/failure.h"
#include "io/path.h"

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
            return OUT_OF_MEMORY("a list of files");
        sources->items = items;
        sources->room = room;
    }
    char *copy = strdup(path);
    if (!copy)
        return OUT_OF_MEMORY("a list of files");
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
        return CANNOT_READ(folder, strerror(errno));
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

static int by_number(const void *a, const void *b)
{
    return strverscmp(((const io_source *)a)->path, ((const io_source *)b)->path);
}

void io_sources_sort_by_number(io_sources *sources)
{
    qsort(sources->items, sources->count, sizeof *sources->items, by_number);
}

bool io_sources_spare(const io_sources *sources, const char *output)
{
    for (size_t i = 0; i < sources->count; i++)
        TRY(io_path_spares(output, sources->items[i].path));
    return true;
}

typedef struct identity {
    dev_t device;
    ino_t inode;
} identity;

static bool identify(const char *path, identity *found)
{
    struct stat file;
    TRY(!io_path_is_pipe(path) && !stat(path, &file));
    *found = (identity){file.st_dev, file.st_ino};
    return true;
}

static int by_identity(const void *first, const void *second)
{
    const identity *a = first, *b = second;
    return a->device != b->device ? FFDIFFSIGN(a->device, b->device)
                                  : FFDIFFSIGN(a->inode, b->inode);
}

// Both lists may be long, so plain files are looked up, and only pipes and sequences are compared
// with all of the other list.
bool io_sources_spare_all(const io_sources *sources, const io_sources *outputs)
{
    identity *files = calloc(sources->count + 1, sizeof *files), file;
    if (!files)
        return OUT_OF_MEMORY("a list of files");
    size_t count = 0;
    bool spared = true;
    for (size_t i = 0; i < sources->count; i++) {
        const char *path = sources->items[i].path;
        if (identify(path, &files[count]))
            count++;
        else if (io_path_is_pipe(path) || io_path_is_sequence(path))
            for (size_t j = 0; spared && j < outputs->count; j++)
                spared = io_path_spares(outputs->items[j].path, path);
    }
    qsort(files, count, sizeof *files, by_identity);
    for (size_t i = 0; spared && i < outputs->count; i++) {
        const io_source *output = &outputs->items[i];
        if ((output->is_video && io_path_is_sequence(output->path)) ||
            (identify(output->path, &file) &&
             bsearch(&file, files, count, sizeof file, by_identity)))
            spared = io_sources_spare(sources, output->path);
    }
    free(files);
    return spared;
}

void io_sources_release(io_sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].path);
    free(sources->items);
    *sources = (io_sources){0};
}
