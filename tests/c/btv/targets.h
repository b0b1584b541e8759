// Which targets these tests leave out.
#ifndef FOV_TESTS_BTV_TARGETS_H
#define FOV_TESTS_BTV_TARGETS_H

#include "harness/harness.h"

// These kernels have no doubles, and the operations that they call have their own tests, so a slow
// compiler with doubles switched off would only compile it all again.
static inline bool only_compiles_again(const test_case *t)
{
    return wants_few_kernels(t) && !t->device->info.has_f64;
}

#endif
