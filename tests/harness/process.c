#include "harness/process.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 120,
    OPEN_FOLDERS = 8,
};

bool holds_in_child(bool (*check)(void *context), void *context)
{
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(HANG_SECONDS);
        _exit(check(context) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

static void *do_nothing(void *unused)
{
    return unused;
}

static bool can_start_a_thread(void *unused)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, do_nothing, unused) == 0 &&
           pthread_join(thread, NULL) == 0;
}

void skip_unless_threads_survive_fork(void)
{
    if (!holds_in_child(can_start_a_thread, NULL))
        skip_test("no thread can start after fork, as under qemu or ThreadSanitizer");
}

typedef struct variable {
    const char *name, *value;
} variable;

static void assign(void *thing)
{
    const variable *wanted = thing;
    if (wanted->value)
        setenv(wanted->name, wanted->value, true);
    else
        unsetenv(wanted->name);
}

void set_variable(const char *name, const char *value)
{
    const char *now = getenv(name);
    variable *before = scratch(sizeof *before);
    *before = (variable){name, now ? memcpy(scratch(strlen(now) + 1), now, strlen(now) + 1) : NULL};
    defer(assign, before);
    assign(&(variable){name, value});
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(void *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *temporary_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = scratch(PATH_MAX);
    snprintf(path, PATH_MAX, "%s/foveal-XXXXXX", parent && *parent ? parent : "/tmp");
    REQUIRE(mkdtemp(path));
    defer(remove_tree, path);
    return path;
}
