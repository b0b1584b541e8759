#include "core/threads.h"

#include "harness/process.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_TASKS = 100
};

static void count_visit(void *visits, int index)
{
    atomic_fetch_add((atomic_int *)visits + index, 1);
}

static bool each_task_runs_once(int count)
{
    atomic_int visits[MOST_TASKS + 1] = {0};
    fov_parallel_for(count, count_visit, visits);
    for (int i = 0; i <= MOST_TASKS; i++)
        if (visits[i] != (i < count))
            return false;
    return true;
}

static bool many_jobs_run_right(void)
{
    for (int job = 0; job < 500; job++)
        if (!each_task_runs_once(job % (MOST_TASKS + 1)))
            return false;
    return true;
}

TEST(threads_run_each_task_once)
{
    for (int threads = 1; threads <= 9; threads += 4) {
        REQUIRE_OK(fov_cpu_set_threads(threads));
        REQUIRE(many_jobs_run_right());
    }
}

static void run_inner_job(void *failures, int index)
{
    atomic_fetch_add((atomic_int *)failures, !each_task_runs_once(index));
}

TEST(threads_run_a_job_inside_a_task)
{
    atomic_int failures = 0;
    REQUIRE_OK(fov_cpu_set_threads(4));
    fov_parallel_for(MOST_TASKS, run_inner_job, &failures);
    REQUIRE(failures == 0);
}

static void *call_in(void *succeeded)
{
    fov_set_error("this thread's own message");
    *(bool *)succeeded = many_jobs_run_right();
    return NULL;
}

TEST(threads_serve_several_callers_at_once)
{
    REQUIRE_OK(fov_cpu_set_threads(3));
    fov_set_error("the main thread's message");
    pthread_t callers[4];
    bool succeeded[COUNT_OF(callers)];
    for (int i = 0; i < COUNT_OF(callers); i++)
        REQUIRE(pthread_create(&callers[i], NULL, call_in, &succeeded[i]) == 0);
    for (int i = 0; i < COUNT_OF(callers); i++)
        pthread_join(callers[i], NULL);
    for (int i = 0; i < COUNT_OF(callers); i++)
        REQUIRE(succeeded[i]);
    REQUIRE(strcmp(fov_last_error(), "the main thread's message") == 0);
}

// Returns only when three threads are in it together.
static void meet(void *arrived, int index)
{
    (void)index;
    atomic_fetch_add((atomic_int *)arrived, 1);
    while (*(atomic_int *)arrived < 3)
        sched_yield();
}

static bool pool_has_live_workers(void *unused)
{
    (void)unused;
    atomic_int arrived = 0;
    fov_parallel_for(3, meet, &arrived);
    return many_jobs_run_right();
}

static void *keep_pool_busy(void *stop)
{
    while (!*(atomic_bool *)stop)
        each_task_runs_once(MOST_TASKS);
    return NULL;
}

TEST(threads_start_again_in_a_child_forked_at_any_moment)
{
    REQUIRE_OK(fov_cpu_set_threads(3));
    REQUIRE(many_jobs_run_right());
    skip_unless_threads_survive_fork();
    bool held = holds_in_child(pool_has_live_workers, NULL);

    atomic_bool stop = false;
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, keep_pool_busy, &stop) == 0);
    for (int i = 0; i < 5 && held; i++)
        held = holds_in_child(pool_has_live_workers, NULL);
    stop = true;
    pthread_join(other, NULL);
    REQUIRE(held);
}

typedef struct meeting {
    atomic_int arrived;
    cpu_set_t masks[3];
} meeting;

static void note_mask(void *context, int index)
{
    meeting *all = context;
    meet(&all->arrived, index);
    sched_getaffinity(0, sizeof(cpu_set_t), &all->masks[index]);
}

// A worker narrows its mask while it sleeps.
TEST(threads_work_with_the_whole_affinity_mask)
{
    REQUIRE_OK(fov_cpu_set_threads(3));
    for (int round = 0; round < 5; round++) {
        meeting all = {0};
        fov_parallel_for(3, note_mask, &all);
        REQUIRE(CPU_EQUAL(&all.masks[0], &all.masks[1]) && CPU_EQUAL(&all.masks[0], &all.masks[2]));
        usleep(2000);
    }
}

TEST(threads_split_only_large_work_and_split_it_evenly)
{
    REQUIRE_OK(fov_cpu_set_threads(4));
    REQUIRE(fov_parallel_tasks(0) == 1 && fov_parallel_tasks(64 * 64) == 1);
    REQUIRE(fov_parallel_tasks(1920 * 1080) >= 4);
    for (int64_t bytes = 1 << 19; bytes < 1 << 25; bytes += 1 << 17)
        REQUIRE(fov_parallel_tasks(bytes) % 4 == 0);

    const int64_t length = INT64_MAX - 3;
    REQUIRE(fov_part_start(length, 1000, 0) == 0 && fov_part_start(length, 1000, 1000) == length);
    for (int i = 0; i < 1000; i++) {
        const int64_t size = fov_part_start(length, 1000, i + 1) - fov_part_start(length, 1000, i);
        REQUIRE(size == length / 1000 || size == length / 1000 + 1);
    }
}
