#include "core/threads.h"

#include "core/machine.h"

#include <foveal/device.h>

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_THREADS = 256,
    BYTES_PER_TASK = 64 << 10,       // Less than this takes no longer than handing it over.
    BYTES_PER_LATER_TASK = 1 << 20,  // A thread's next task starts cold, so it must be longer.
    TASKS_PER_THREAD = 4,            // Evens out threads that start late or share a core.
    SPIN_NANOSECONDS = 100000,       // Bridges the gap between one call's passes without a sleep.
};

typedef struct thread_pool {
    atomic_bool busy;  // Held by the one caller whose job the fields below describe.
    void (*task)(void *context, int index);
    void *context;
    int count;
    int workers;

    atomic_int unclaimed, unfinished;
    atomic_int seats;  // Workers that may still join the job.
    atomic_int sleepers;
    atomic_int callers_core;
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_done;
} thread_pool;

#define EMPTY_POOL                                                                                 \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER,                   \
        .is_done = PTHREAD_COND_INITIALIZER                                                        \
    }

static thread_pool pool = EMPTY_POOL;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int default_threads;
static bool environment_is_bad;
static atomic_int chosen_threads;

// Only the forking thread lives on in a child, so it starts again with no workers.
static void forget_workers(void)
{
    pool = (thread_pool)EMPTY_POOL;
}

static fov_status parse_environment(int *threads)
{
    const char *text = getenv("FOVEAL_THREADS");
    if (!text || !*text)
        return FOV_OK;
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 0 || count > MAX_THREADS)
        return FAIL(FOV_ERR_ARGUMENT, "FOVEAL_THREADS: '%s' is not a number from 0 to %d", text,
                    MAX_THREADS);
    if (count > 0)
        *threads = (int)count;
    return FOV_OK;
}

static void set_up(void)
{
    const int cores = fov_machine_cores();
    default_threads = MIN_OF(cores, MAX_THREADS);
    environment_is_bad = parse_environment(&default_threads) != FOV_OK;
    pthread_atfork(NULL, NULL, forget_workers);
}

fov_status fov_threads_check_environment(void)
{
    pthread_once(&once, set_up);
    int unused;
    return environment_is_bad ? parse_environment(&unused) : FOV_OK;
}

int fov_cpu_threads(void)
{
    pthread_once(&once, set_up);
    const int chosen = atomic_load_explicit(&chosen_threads, memory_order_relaxed);
    return chosen ? chosen : default_threads;
}

fov_status fov_cpu_set_threads(int count)
{
    if (count < 0 || count > MAX_THREADS)
        return FAIL(FOV_ERR_ARGUMENT, "threads: %d is not from 0 to %d", count, MAX_THREADS);
    atomic_store(&chosen_threads, count);
    return FOV_OK;
}

int fov_parallel_tasks(int64_t bytes)
{
    const int threads = fov_cpu_threads();
    if (threads == 1 || bytes < (int64_t)threads * BYTES_PER_TASK)
        return (int)MAX_OF(1, MIN_OF(bytes / BYTES_PER_TASK, threads));
    const int64_t each = bytes / threads / BYTES_PER_LATER_TASK;
    return threads * (int)MAX_OF(1, MIN_OF(each, TASKS_PER_THREAD));
}

// Takes one from a counter that is above zero. Gives what it held, or 0.
static int take(atomic_int *counter)
{
    int held = atomic_load(counter);
    while (held > 0 && !atomic_compare_exchange_weak(counter, &held, held - 1)) {
    }
    return held;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static bool job_has_seat(void)
{
    return atomic_load(&pool.seats) > 0;
}

static bool job_is_done(void)
{
    return atomic_load(&pool.unfinished) == 0;
}

static bool spin_until(bool (*condition)(void))
{
    const int64_t deadline = nanoseconds() + SPIN_NANOSECONDS;
    while (nanoseconds() < deadline) {
        if (condition())
            return true;
#if defined(__x86_64__)
        __builtin_ia32_pause();
#endif
    }
    return false;
}

static void sleep_until(bool (*condition)(void), pthread_cond_t *signal)
{
    pthread_mutex_lock(&pool.lock);
    atomic_fetch_add(&pool.sleepers, 1);
    while (!condition())
        pthread_cond_wait(signal, &pool.lock);
    atomic_fetch_sub(&pool.sleepers, 1);
    pthread_mutex_unlock(&pool.lock);
}

static void wake(pthread_cond_t *signal)
{
    if (atomic_load(&pool.sleepers) == 0)
        return;
    pthread_mutex_lock(&pool.lock);
    pthread_cond_broadcast(signal);
    pthread_mutex_unlock(&pool.lock);
}

// The job's fields are read only while holding one of its tasks, which keeps the job alive.
static void run_tasks(void)
{
    for (int left; (left = take(&pool.unclaimed)) > 0;) {
        pool.task(pool.context, pool.count - left);
        if (atomic_fetch_sub(&pool.unfinished, 1) == 1)
            wake(&pool.is_done);
    }
}

// Linux often wakes a thread on its waker's core, above all in a virtual machine, and there it
// would only take turns with the caller. So a worker sleeps with that core out of its mask.
static void sleep_away_from_caller(void)
{
    cpu_set_t allowed, away, now;
    const int core = atomic_load_explicit(&pool.callers_core, memory_order_relaxed);
    bool is_away = core >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    if (is_away) {
        away = allowed;
        CPU_CLR(core, &away);
        is_away = sched_setaffinity(0, sizeof away, &away) == 0;  // An empty mask is refused.
    }
    sleep_until(job_has_seat, &pool.has_work);
    // A mask that someone else has set meanwhile stays.
    if (is_away && sched_getaffinity(0, sizeof now, &now) == 0 && CPU_EQUAL(&now, &away))
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static void *work(void *unused)
{
    (void)unused;
    for (;;) {
        if (!spin_until(job_has_seat))
            sleep_away_from_caller();
        if (take(&pool.seats) > 0)
            run_tasks();
    }
    return NULL;
}

// If the system refuses a thread, the ones we have do the work.
static void start_workers(int count)
{
    sigset_t all, previous;  // Signals belong to the program's own threads.
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (pthread_t thread; pool.workers < count; pool.workers++) {
        if (pthread_create(&thread, NULL, work, NULL) != 0)
            break;
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void fov_parallel_for(int count, void (*task)(void *context, int index), void *context)
{
    const int threads = count > 1 ? fov_cpu_threads() : 1;
    if (threads == 1 || atomic_exchange(&pool.busy, true)) {
        for (int i = 0; i < count; i++)
            task(context, i);
        return;
    }

    const int helpers = MIN_OF(count, threads) - 1;
    atomic_store_explicit(&pool.callers_core, sched_getcpu(), memory_order_relaxed);
    if (pool.workers < helpers)
        start_workers(helpers);
    pool.task = task;
    pool.context = context;
    pool.count = count;
    atomic_store(&pool.unfinished, count);
    atomic_store(&pool.unclaimed, count);
    atomic_store(&pool.seats, helpers);
    wake(&pool.has_work);

    run_tasks();
    atomic_store(&pool.seats, 0);
    if (!spin_until(job_is_done))
        sleep_until(job_is_done, &pool.is_done);
    atomic_store(&pool.busy, false);
}
