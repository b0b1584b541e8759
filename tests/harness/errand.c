#include "harness/errand.h"

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 600,
    CANNOT_START = 127,
    OUTPUT_BYTES = 2 * FOV_MESSAGE_SIZE,
};

struct errand_process {
    const char *name;
    pid_t id;  // 0 once it has ended.
    int output;
};

static errand *errands;

void register_errand(errand *entry)
{
    entry->next = errands;
    errands = entry;
}

void serve_errand(const char *name, const char *argument)
{
    const errand *each = errands;
    while (each && strcmp(each->name, name) != 0)
        each = each->next;
    REQUIRE(each);
    alarm(HANG_SECONDS);
    each->run(argument);
}

static char *own_path(void)
{
    char *path = scratch(PATH_MAX);
    REQUIRE(readlink("/proc/self/exe", path, PATH_MAX - 1) > 0);
    return path;
}

const char *beside_program(const char *path)
{
    char *whole = own_path(), *name = strrchr(whole, '/') + 1;
    snprintf(name, (size_t)(whole + PATH_MAX - name), "%s", path);
    return whole;
}

static void clean_up(void *thing)
{
    const errand_process *process = thing;
    if (process->id)
        waitpid(process->id, NULL, 0);
    close(process->output);
}

errand_process *start_errand(const errand *which, const char *argument)
{
    errand_process *process = scratch(sizeof *process);
    *process = (errand_process){which->name, .output = memfd_create("errand", MFD_CLOEXEC)};
    REQUIRE(process->output >= 0);
    defer(clean_up, process);

    char *words[] = {own_path(), ERRAND_OPTION, (char *)which->name, (char *)argument, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, process->output, STDOUT_FILENO);
    if (posix_spawn(&process->id, words[0], &actions, NULL, words, environ) != 0)
        process->id = 0;
    posix_spawn_file_actions_destroy(&actions);
    return process;
}

void await_errand(errand_process *process, const char *expected)
{
    int status = 0;
    if (!process->id || waitpid(process->id, &status, 0) < 0 || WEXITSTATUS(status) == CANNOT_START)
        skip_test("this program cannot start itself, as under an emulator");
    process->id = 0;
    char *output = scratch(OUTPUT_BYTES);
    REQUIRE(pread(process->output, output, OUTPUT_BYTES - 1, 0) >= 0);
    if (WIFSIGNALED(status))
        FAIL_TEST("%s ended with '%s': %s", process->name, strsignal(WTERMSIG(status)), output);
    if (WEXITSTATUS(status) == ERRAND_SKIPPED)
        skip_test(output);
    if (WEXITSTATUS(status) != EXIT_SUCCESS)
        FAIL_TEST("%s: %s", process->name, output);
    if (!strstr(output, expected))
        FAIL_TEST("%s: wanted '%s', got '%s'", process->name, expected, output);
}
