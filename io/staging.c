#include "io/staging.h"

#include "io/failure.h"
#include "io/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct io_staging {
    io_staging *next;
    const char *given;
    bool replace;
    io_path_parts destination;
    char folder[PATH_MAX + 16];  // Empty when writing directly.
    char path[PATH_MAX + 16 + NAME_MAX + 1];
};

// Held while staged files come, go or move, so that a signal never finds a step half done.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static io_staging *open_stagings;

static const struct dirent *next_file(DIR *folder)
{
    const struct dirent *entry = readdir(folder);
    while (entry && (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")))
        entry = readdir(folder);
    return entry;
}

static void discard(const io_staging *staging)
{
    // After a signal the encoder is still running, and may add a picture behind our back.
    for (int attempt = 0; attempt < 100 && rmdir(staging->folder); attempt++) {
        DIR *folder = opendir(staging->folder);
        if (!folder)
            return;
        for (const struct dirent *entry; (entry = next_file(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
    }
}

static void *await_signal(void *signals)
{
    int received;
    sigwait(signals, &received);
    pthread_mutex_lock(&lock);  // For good: nothing is published from here on.
    for (const io_staging *staging = open_stagings; staging; staging = staging->next)
        discard(staging);

    // Dying of the signal itself lets a shell stop its loop.
    signal(received, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    raise(received);
    return NULL;
}

static pthread_t awaiting;

// A library may start threads as it loads, as OpenBLAS does for libavfilter. They block nothing.
static void pass_on(int received)
{
    pthread_kill(awaiting, received);
}

bool io_staging_handle_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    static sigset_t signals;
    sigemptyset(&signals);
    const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction inherited;
        sigaction(fatal[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN)  // As under nohup.
            sigaddset(&signals, fatal[i]);
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    if (pthread_create(&awaiting, NULL, await_signal, &signals))
        return OUT_OF_MEMORY("a thread");
    pthread_detach(awaiting);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (sigismember(&signals, fatal[i]))
            sigaction(fatal[i], &(struct sigaction){.sa_handler = pass_on}, NULL);
    return true;
}

static bool check_replaceable(const io_staging *staging)
{
    if (!staging->replace && io_path_exists(staging->given))
        return FAIL("%s: already exists; use -y to replace it", staging->given);
    return true;
}

static bool create_folder(io_staging *staging)
{
    snprintf(staging->folder, sizeof staging->folder, "%s.foveal-XXXXXX",
             staging->destination.folder);
    pthread_mutex_lock(&lock);
    const int error = mkdtemp(staging->folder) ? 0 : errno;
    if (!error) {
        staging->next = open_stagings;
        open_stagings = staging;
    }
    pthread_mutex_unlock(&lock);
    if (error)
        return CANNOT_WRITE(staging->given, strerror(error));
    snprintf(staging->path, sizeof staging->path, "%s/%s", staging->folder,
             staging->destination.name);
    return true;
}

static bool prepare(io_staging *staging)
{
    struct stat file;
    const bool exists = !stat(staging->given, &file);
    if (exists && S_ISDIR(file.st_mode))
        return CANNOT_WRITE(staging->given, strerror(EISDIR));
    if (exists && !S_ISREG(file.st_mode)) {
        snprintf(staging->path, sizeof staging->path, "%s", staging->given);
        return true;
    }
    TRY(check_replaceable(staging));

    // A rename would replace a read-only file, and a link instead of its target.
    char target[PATH_MAX];
    if (exists && (access(staging->given, W_OK) || !realpath(staging->given, target)))
        return CANNOT_WRITE(staging->given, strerror(errno));
    TRY(io_path_split(exists ? target : staging->given, &staging->destination));
    return create_folder(staging);
}

bool io_staging_open(const char *path, bool replace, io_staging **staging)
{
    io_staging *created = calloc(1, sizeof *created);
    if (!created)
        return OUT_OF_MEMORY("an output");
    created->given = path;
    created->replace = replace;
    if (!prepare(created)) {
        free(created);
        return false;
    }
    *staging = created;
    return true;
}

bool io_staging_is_direct(const io_staging *staging)
{
    return !staging->folder[0];
}

const char *io_staging_path(const io_staging *staging)
{
    return staging->path;
}

static bool move_files(const io_staging *staging)
{
    DIR *folder = opendir(staging->folder);
    if (!folder)
        return CANNOT_WRITE(staging->given, strerror(errno));
    int error = 0;
    for (const struct dirent *entry; !error && (entry = next_file(folder));) {
        char target[sizeof staging->path];
        snprintf(target, sizeof target, "%s%s", staging->destination.folder, entry->d_name);
        if (renameat(dirfd(folder), entry->d_name, AT_FDCWD, target))
            error = errno;
    }
    closedir(folder);
    return !error || CANNOT_WRITE(staging->given, strerror(error));
}

bool io_staging_publish(io_staging *staging)
{
    if (!staging->folder[0])
        return true;
    pthread_mutex_lock(&lock);
    // Checked again, since the work may have taken hours.
    const bool published = check_replaceable(staging) && move_files(staging);
    pthread_mutex_unlock(&lock);
    return published;
}

void io_staging_close(io_staging **staging)
{
    if (!*staging)
        return;
    if ((*staging)->folder[0]) {
        pthread_mutex_lock(&lock);
        discard(*staging);
        io_staging **link = &open_stagings;
        while (*link != *staging)
            link = &(*link)->next;
        *link = (*staging)->next;
        pthread_mutex_unlock(&lock);
    }
    free(*staging);
    *staging = NULL;
}
