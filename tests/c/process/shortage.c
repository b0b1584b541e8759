#include "ops/resize/resize.h"  // First, as it has parameters called shape.

#include "c/process/shortage.h"

#include "gpu/tables.h"
#include "harness/scarcity.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct attempt {
    fov_status status;
    char message[FOV_MESSAGE_SIZE];
    uint64_t hash;
    int refused, blocks;
} attempt;

// A model's file that cannot be read is FOV_ERR_IO, whatever the cause.
static bool blames_memory(fov_status status, const char *message)
{
    return (status == FOV_ERR_MEMORY || status == FOV_ERR_IO) && strcasestr(message, "memory");
}

static bool has_repeated;

static bool end_shortage(fov_status status)
{
    grant_all_requests();
    if (has_repeated || !blames_memory(status, fov_last_error()))
        return false;
    has_repeated = true;
    return true;
}

static fov_status build_one_byte(const void *key, fov_bytes *table)
{
    (void)key;
    *table = (fov_bytes){calloc(1, 1), 1};
    return FOV_OK;
}

// Leaves the caches the same size, whatever went before. OpenCL holds a copy of each table
// until it is delivered and another is sent, so it keeps one block.
static void settle(fov_queue *queue)
{
    fov_resize_drop_kept_tables();
    if (fov_queue_is_cpu(queue))
        return;
    fov_buffer *table;
    REQUIRE_OK(fov_queue_finish(queue));
    REQUIRE_OK(fov_gpu_passing_table(queue, build_one_byte, NULL, &table));
    fov_buffer_release(&table);
    const size_t limit = queue->device->pool_limit;
    fov_device_set_pool_limit(queue->device, 0);
    fov_device_set_pool_limit(queue->device, limit);
}

static void open_cold_device(workbench *bench)
{
    static fov_device *all;  // Devices are never closed.
    fov_device *device;
    fov_queue_destroy(&bench->queue);
    REQUIRE_OK(fov_device_open(&fov_cuda_backend, 0, &device));
    fov_device_set_pool_limit(device, 0);  // No kernel runs, so results are the mock's zeros.
    device->next = all;
    all = device;
    REQUIRE_OK(fov_queue_create(device, NULL, &bench->queue));
}

static void stop_watching(void *unused)
{
    (void)unused;
    grant_all_requests();
    blocks_left();
}

static attempt try_once(const sweep *what, shortage kind, int request)
{
    workbench *bench = what->bench;
    if (what->starts_cold)
        open_cold_device(bench);
    has_repeated = false;
    bench->should_repeat = kind == UNTIL_IT_FAILS ? end_shortage : NULL;
    fov_set_error("no message");
    watch_blocks();
    refuse_requests(request, kind == ONE_REQUEST ? request : INT_MAX);
    attempt made = {run_workload(bench, what->work, what->variant), .hash = bench->hash};
    grant_all_requests();
    made.refused = requests_refused();
    memcpy(made.message, fov_last_error(), sizeof made.message);

    // The device must still work, and then its caches hold what a clean run leaves.
    if (what->starts_cold)
        results_of(bench, what->work, what->variant);
    settle(bench->queue);
    made.blocks = blocks_left();
    return made;
}

static const char *fault_of(const attempt *made, const attempt *clean)
{
    if (made->blocks != clean->blocks)
        return "leaks";
    if (made->status == FOV_OK)
        return made->hash == clean->hash ? NULL : "gives other results";
    if (has_repeated)
        return "still fails when there is memory again";
    return made->refused && blames_memory(made->status, made->message) ? NULL
                                                                       : "does not blame memory";
}

void fail_each_request(const sweep *what, shortage kind)
{
    defer(stop_watching, NULL);
    try_once(what, kind, INT_MAX);  // Fills the caches that outlast a call.
    const attempt clean = try_once(what, kind, INT_MAX);
    if (clean.status != FOV_OK)
        FAIL_TEST("%s %d: %s", what->work->name, what->variant, clean.message);
    const int kept = fov_queue_device(what->bench->queue)->backend == &fov_opencl_backend;
    if (!what->starts_cold && clean.blocks != kept)
        FAIL_TEST("%s %d: leaks %d blocks", what->work->name, what->variant, clean.blocks - kept);

    for (int request = 0;; request++) {
        const attempt made = try_once(what, kind, request);
        const char *fault = fault_of(&made, &clean);
        if (fault)
            FAIL_TEST("%s %d, shortage %d from request %d: %s (status %d, '%s')", what->work->name,
                      what->variant, kind, request, fault, made.status, made.message);
        if (!made.refused) {
            REQUIRE(request > 0);
            return;
        }
    }
}
