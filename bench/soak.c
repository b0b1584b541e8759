// Makes mixed calls of every operation and tool from several threads, checks that the same call
// always gives the same results, and shows the process's memory as it goes.
//
// Usage: soak DEVICE [CALLS [THREADS]]
#include "core/queue.h"
#include "gpu/cuda_context.h"
#include "workloads/workloads.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    STAGES = 10,  // Each has new threads and queues. Memory is read between them.
    MAX_THREADS = 64,
    MAX_RUNS = 256,
    TOOL_RARITY = 8,
    LARGE_RARITY = 64,
};

// Only the first is large enough for the CPU's pool.
static const int sizes[][2] = {{512, 256}, {44, 36}, {60, 44}, {76, 52}, {108, 36}, {124, 60}};

typedef struct run {
    const workload *work;
    int variant;
    _Atomic uint64_t hashes[COUNT_OF(sizes)];
} run;

typedef struct caller {
    pthread_t thread;
    unsigned seed;
    int64_t goal;
    workbench bench;
} caller;

static fov_device *device;
static run runs[MAX_RUNS];
static int run_count;

static _Noreturn void stop(const char *what, const char *why)
{
    fprintf(stderr, "soak: %s: %s\n", what, why);
    _exit(1);
}

static void check(fov_status status, const char *what)
{
    if (status != FOV_OK)
        stop(what, fov_last_error());
}

// The device's buffers are counted where the library asks its driver for them.
typedef struct allocation {
    void *memory;
    size_t bytes;
    struct allocation *next;
} allocation;

static const fov_backend *driver;
static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;

static fov_status count_allocate(fov_device *on, size_t bytes, void **memory)
{
    TRY(driver->allocate(on, bytes, memory));
    allocation *added = malloc(sizeof *added);
    if (!added)
        stop("counting", "out of memory");
    pthread_mutex_lock(&allocations_lock);
    *added = (allocation){*memory, bytes, allocations};
    allocations = added;
    pthread_mutex_unlock(&allocations_lock);
    return FOV_OK;
}

static void count_free(fov_device *on, void *memory)
{
    pthread_mutex_lock(&allocations_lock);
    allocation **link = &allocations;
    while ((*link)->memory != memory)
        link = &(*link)->next;
    allocation *gone = *link;
    *link = gone->next;
    pthread_mutex_unlock(&allocations_lock);
    free(gone);
    driver->free(on, memory);
}

static void count_buffers(void)
{
    static fov_backend counting;
    driver = device->backend;
    counting = *driver;
    counting.allocate = count_allocate;
    counting.free = count_free;
    device->backend = &counting;
}

static double buffer_bytes(void)
{
    double bytes = 0;
    for (const allocation *each = allocations; each; each = each->next)
        bytes += (double)each->bytes;
    return bytes;
}

// Of the whole GPU, so with other processes' too.
static double bytes_that_cuda_uses(void)
{
    int (*get_info)(size_t * free_bytes, size_t * total_bytes);
    size_t free_bytes = 0, total_bytes = 0;
    check(fov_library_load("libcuda.so.1", (const char *[]){"cuMemGetInfo_v2", NULL}, &get_info),
          "cuda");
    check(fov_cuda_enter(device), "cuda");
    check(fov_cuda_leave(get_info(&free_bytes, &total_bytes), "measure its memory"), "cuda");
    return (double)(total_bytes - free_bytes);
}

static double resident_bytes(void)
{
    char text[128], *resident;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file || !fgets(text, sizeof text, file))
        stop("/proc/self/statm", "cannot be read");
    fclose(file);
    strtod(text, &resident);
    return strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE);
}

static void report(int64_t calls, time_t start)
{
    const struct mallinfo2 heap = mallinfo2();
    printf("%9lld %8.0f %9.2f %9.2f", (long long)calls, difftime(time(NULL), start),
           resident_bytes() / 1e6, (double)(heap.uordblks + heap.hblkhd) / 1e6);
    if (driver)
        printf(" %9.2f %9.2f", buffer_bytes() / 1e6, (double)device->pool_bytes / 1e6);
    if (driver == &fov_cuda_backend)
        printf(" %9.2f", bytes_that_cuda_uses() / 1e6);
    printf("\n");
    fflush(stdout);
}

static void run_and_compare(workbench *bench, run *chosen, int size)
{
    bench->width = sizes[size][0];
    bench->height = sizes[size][1];
    check(run_workload(bench, chosen->work, chosen->variant), chosen->work->name);
    const uint64_t before = atomic_exchange(&chosen->hashes[size], bench->hash);
    if (before && before != bench->hash)
        stop(chosen->work->name, "gave other results than before");
}

static void *call_at_random(void *context)
{
    caller *self = context;
    check(fov_queue_create(device, NULL, &self->bench.queue), "queue");
    while (self->bench.calls < self->goal) {
        run *chosen = &runs[rand_r(&self->seed) % run_count];
        if (chosen->work->is_tool && rand_r(&self->seed) % TOOL_RARITY)
            continue;
        const int small = 1 + rand_r(&self->seed) % (COUNT_OF(sizes) - 1);
        run_and_compare(&self->bench, chosen, rand_r(&self->seed) % LARGE_RARITY ? small : 0);
    }
    fov_queue_destroy(&self->bench.queue);
    return NULL;
}

// Every kernel is loaded before the first reading, since each one stays for good.
static void warm_up(workbench *bench)
{
    check(fov_queue_create(device, NULL, &bench->queue), "queue");
    for (int i = 0; workload_at(i); i++) {
        for (int variant = 0; variant < workload_at(i)->variants; variant++) {
            if (run_count == MAX_RUNS)
                stop("workloads", "are too many");
            runs[run_count] = (run){workload_at(i), variant};
            for (int size = 0; size < COUNT_OF(sizes); size++)
                run_and_compare(bench, &runs[run_count], size);
            run_count++;
        }
    }
    fov_queue_destroy(&bench->queue);
    bench->calls = 0;
}

int main(int argc, char **argv)
{
    const int64_t calls = argc > 2 ? strtoll(argv[2], NULL, 10) : 1000000;
    const long threads = argc > 3 ? strtol(argv[3], NULL, 10) : 8;
    if (argc < 2 || argc > 4 || calls < 1 || threads < 1 || threads > MAX_THREADS) {
        fprintf(stderr, "Usage: soak DEVICE [CALLS [THREADS]]\n");
        return 2;
    }
    static caller callers[MAX_THREADS];
    check(fov_device_get(argv[1], &device), argv[1]);
    if (!fov_device_is_cpu(device))
        count_buffers();
    printf("%s, %ld threads. Memory is in MB.\n    calls  seconds  resident      heap%s%s\n",
           device->description, threads, driver ? "   buffers in a pool" : "",
           driver == &fov_cuda_backend ? " whole GPU" : "");
    warm_up(&callers[0].bench);
    const time_t start = time(NULL);
    report(0, start);

    for (int stage = 1; stage <= STAGES; stage++) {
        for (int i = 0; i < threads; i++) {
            callers[i].seed = (unsigned)(stage * MAX_THREADS + i);
            callers[i].goal = CEIL_DIV(calls * stage, STAGES * threads);
            if (pthread_create(&callers[i].thread, NULL, call_at_random, &callers[i]) != 0)
                stop("thread", "cannot start");
        }
        int64_t made = 0;
        for (int i = 0; i < threads; i++) {
            pthread_join(callers[i].thread, NULL);
            made += callers[i].bench.calls;
        }
        report(made, start);
    }
    return 0;
}
