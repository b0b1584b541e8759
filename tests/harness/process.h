// Child processes and environment variables for tests.
#ifndef FOV_TESTS_PROCESS_H
#define FOV_TESTS_PROCESS_H

#include "harness/harness.h"

// Whether check returns true in a forked child. One that hangs is killed. It may not use REQUIRE.
bool holds_in_child(bool (*check)(void *context), void *context);

// They do not under qemu or ThreadSanitizer.
void skip_unless_threads_survive_fork(void);

// Until the case ends. A NULL value unsets it.
void set_variable(const char *name, const char *value);

// An empty folder, removed with its contents when the case ends.
const char *temporary_folder(void);

#endif
