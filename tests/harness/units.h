// A GPU's plan follows how well the work fills it, and a test's images would never fill one.
#ifndef FOV_TESTS_UNITS_H
#define FOV_TESTS_UNITS_H

#include "harness/harness.h"

enum {
    ALWAYS_FILLED = 0,
    NEVER_FILLED = 1 << 16,
};

typedef struct true_units {
    fov_device *device;
    int count;
} true_units;

static inline void restore_units(void *thing)
{
    const true_units *units = thing;
    units->device->info.compute_units = units->count;
}

// Until the case ends, a GPU claims this many compute units. Reductions need at least one.
static inline void claim_units(test_case *t, int count)
{
    if (fov_queue_is_cpu(t->queue))
        return;
    true_units *units = scratch(sizeof *units);
    *units = (true_units){t->device, t->device->info.compute_units};
    defer(restore_units, units);
    t->device->info.compute_units = count;
}

#endif
