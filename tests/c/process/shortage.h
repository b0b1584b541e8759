// Fails each of a workload's requests for memory or a thread in turn.
#ifndef FOV_TESTS_SHORTAGE_H
#define FOV_TESTS_SHORTAGE_H

#include "c/process/support.h"

typedef enum shortage {
    ONE_REQUEST,
    LASTING,         // Every later request fails too.
    UNTIL_IT_FAILS,  // Then there is memory again, and the same call is repeated.
    SHORTAGES
} shortage;

typedef struct sweep {
    workbench *bench;
    const workload *work;
    int variant;
    // Each attempt opens a new mock CUDA device, and so loads its kernels and builds its tables.
    bool starts_cold;
} sweep;

// Each attempt must give the right results or say that memory ran out, and must leak nothing.
void fail_each_request(const sweep *what, shortage kind);

#endif
