#include "gpu/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

fov_status fov_library_load(const char *file, const char *const *names, void *functions)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(FOV_ERR_UNAVAILABLE, "%s", dlerror());
    for (size_t i = 0; names[i]; i++) {
        void *function = dlsym(library, names[i]);
        if (!function) {
            dlclose(library);
            return FAIL(FOV_ERR_UNAVAILABLE, "%s lacks %s", file, names[i]);
        }
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return FOV_OK;
}

void fov_outcome_keep(fov_outcome *outcome, fov_status status)
{
    outcome->status = status;
    snprintf(outcome->message, sizeof outcome->message, "%s", fov_last_error());
}

fov_status fov_outcome_report(const fov_outcome *outcome)
{
    return outcome->status == FOV_OK ? FOV_OK : FAIL(outcome->status, "%s", outcome->message);
}
