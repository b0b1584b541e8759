// For LD_PRELOAD: of the requests for memory that the program's own code makes, refuses the one
// that REFUSED_REQUEST counts to, and then creates the file "refused". Libraries get all of theirs.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

static bool refuses(const void *caller)
{
    static atomic_long requests;
    Dl_info theirs, programs;
    if (!dladdr(caller, &theirs) || !dladdr((void *)getauxval(AT_ENTRY), &programs) ||
        theirs.dli_fbase != programs.dli_fbase)
        return false;
    const char *refused = getenv("REFUSED_REQUEST");
    if (!refused || requests++ != strtol(refused, NULL, 10))
        return false;
    close(creat("refused", 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return refuses(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return refuses(__builtin_return_address(0)) ? NULL : __libc_calloc(count, size);
}
