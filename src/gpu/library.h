// Drivers and compilers are opened at run time, so that one binary starts on any machine.
//
// An API is listed once, as X(result, name, parameters) rows. LIBRARY_FIELD makes a struct of
// function pointers from the list, and LIBRARY_NAME the names that fill it.
#ifndef FOV_GPU_LIBRARY_H
#define FOV_GPU_LIBRARY_H

#include "core/base.h"

#define LIBRARY_FIELD(result, name, parameters) result(*name) parameters;
#define LIBRARY_NAME(result, name, parameters) #name,

// Fills `functions` from the library, in the order of `names`, which ends with NULL.
fov_status fov_library_load(const char *file, const char *const *names, void *functions);

// The outcome of something that is tried once, kept to be reported to each later caller.
typedef struct fov_outcome {
    fov_status status;
    char message[FOV_MESSAGE_SIZE];
} fov_outcome;

void fov_outcome_keep(fov_outcome *outcome, fov_status status);
fov_status fov_outcome_report(const fov_outcome *outcome);

#endif
