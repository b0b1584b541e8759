// Running out of host memory, device memory or threads.
#include "c/process/shortage.h"
#include "core/threads.h"
#include "harness/scarcity.h"

#include <foveal/interop.h>

#include <limits.h>

static void sweep_workloads(const test_case *t, sweep what, shortage first, shortage last)
{
    for (int i = 0; (what.work = workload_at(i)); i++)
        for (what.variant = 0; what.variant < what.work->variants; what.variant++)
            for (shortage kind = first; kind <= last; kind++)
                if (t ? suits_target(t, what.work, what.variant)
                      : !(what.starts_cold && what.work->needs_cpu))
                    fail_each_request(&what, kind);
}

// In rounds, so that a real GPU's kernels for the tests below can be compiled on many cores.
TEST_ROUNDS(memory_workloads_run_on_a_gpu, DEPTH_BIT(FOV_U8), 32)
{
    const workload *work = workload_at(t->round);
    if (!work || work->needs_cpu || !t->device->info.is_gpu)
        return;
    workbench *bench = workbench_on(t->queue);
    for (int variant = 0; variant < work->variants; variant++) {
        const fov_status status = run_workload(bench, work, variant);
        EXPECT(t, status == FOV_OK || !t->device->info.has_f64, "%s: %s", work->name,
               fov_last_error());
    }
}

// A device's buffer starts with a request on the host, so these reach every way out on a GPU too.
TEST_TARGETS(memory_can_run_out_at_any_request)
{
    if (is_plain_gpu(t))
        sweep_workloads(t, (sweep){workbench_on(t->queue)}, ONE_REQUEST, UNTIL_IT_FAILS);
}

// Errands also keep these out of an emulator, where they would take minutes.
ERRAND(run_short_on_one_thread)
{
    REQUIRE_OK(fov_cpu_set_threads(1));
    sweep_workloads(NULL, (sweep){workbench_on(NULL)}, ONE_REQUEST, UNTIL_IT_FAILS);
}

TEST(memory_can_run_out_at_any_request_of_the_cpu)
{
    run_errand(&run_short_on_one_thread, "");
}

// A worker that finds no memory must get its message to the caller's thread.
ERRAND(run_short_on_several_threads)
{
    REQUIRE_OK(fov_cpu_set_threads(3));
    workbench *bench = workbench_on(NULL);
    bench->width = WORKBENCH_MAX_SIDE;
    bench->height = WORKBENCH_MAX_SIDE / 2;
    sweep_workloads(NULL, (sweep){bench}, LASTING, LASTING);
}

TEST(memory_can_run_out_at_any_request_of_a_worker)
{
    run_errand(&run_short_on_several_threads, "");
}

// Each chain is new to the process, which keeps the sources that it has written.
static void fail_each_request_for_a_source(fov_queue *queue)
{
    fov_image pixel;
    fov_program *chain;
    fov_value value;
    REQUIRE_OK(fov_image_create(fov_queue_device(queue), 1, 1, 1, FOV_S8, &pixel));
    const fov_image *images[] = {&pixel};
    for (int request = 0, refused = 1; refused; request++) {
        REQUIRE_OK(fov_program_create(&chain));
        REQUIRE_OK(fov_program_input(chain, FOV_S8, 1, &value));
        for (int i = 0; i <= request; i++)
            REQUIRE_OK(fov_program_apply(chain, fov_operation_find("add"), FOV_VALUES(value, value),
                                         NULL, FOV_S8, &value));
        REQUIRE_OK(fov_program_output(chain, value));
        refuse_requests(request, INT_MAX);
        const fov_status status = fov_program_run(queue, chain, images, images);
        grant_all_requests();
        refused = requests_refused();
        REQUIRE(status == (refused ? FOV_ERR_MEMORY : FOV_OK));
        REQUIRE_OK(fov_program_run(queue, chain, images, images));
        fov_program_destroy(&chain);
    }
    fov_image_release(&pixel);
}

static void fence(workbench *bench, int variant)
{
    (void)variant;
    fov_fence *made = NULL;
    bench->status = fov_fence_create(bench->queue, &made);
    fov_fence_destroy(&made);
}

ERRAND(run_short_on_a_cold_device)
{
    load_mock_driver();
    mock_nvrtc(true);
    fov_device *device;
    for (int request = 0; request < 2; request++) {
        REQUIRE_OK(fov_device_count("cuda", &(int){0}));
        watch_blocks();
        refuse_requests(request, INT_MAX);
        REQUIRE_ERROR(fov_device_get("cuda", &device), FOV_ERR_MEMORY, "out of memory");
        grant_all_requests();
        REQUIRE(blocks_left() == 0);
    }
    fail_each_request_for_a_source(queue_named("cuda"));

    workbench *bench = workbench_on(NULL);
    fail_each_request(&(sweep){bench, &(workload){"fence", fence}, .starts_cold = true}, LASTING);
    sweep_workloads(NULL, (sweep){bench, .starts_cold = true}, LASTING, UNTIL_IT_FAILS);
    fov_queue_destroy(&bench->queue);
}

TEST(memory_can_run_out_at_any_request_of_a_driver_or_compiler)
{
    choose_mock_nvrtc("");
    run_errand(&run_short_on_a_cold_device, "");
}

ERRAND(run_short_with_a_kernel_cache)
{
    load_mock_driver();
    mock_nvrtc(true);
    REQUIRE_OK(fov_device_count("cuda", &(int){0}));
    workbench *bench = workbench_on(NULL);
    for (shortage kind = 0; kind < SHORTAGES; kind++)
        fail_each_request(&(sweep){bench, workload_named("resize"), .starts_cold = true}, kind);
    fov_queue_destroy(&bench->queue);
}

TEST(memory_can_run_out_while_a_cached_kernel_is_read)
{
    choose_mock_nvrtc(temporary_folder());
    run_errand(&run_short_with_a_kernel_cache, "");
}

static void count_visit(void *visits, int index)
{
    atomic_fetch_add((atomic_int *)visits + index, 1);
}

// The pool gets no worker, then one of three, and then asks again and gets them all.
ERRAND(run_short_of_threads)
{
    REQUIRE_OK(fov_cpu_set_threads(4));
    atomic_int visits[16] = {0};
    for (int granted = 0; granted <= 2; granted++) {
        refuse_requests(granted, INT_MAX);
        fov_parallel_for(COUNT_OF(visits), count_visit, visits);
        grant_all_requests();
        REQUIRE(requests_refused() == (granted < 2));
        for (int i = 0; i < COUNT_OF(visits); i++)
            REQUIRE(visits[i] == granted + 1);
    }
}

TEST(threads_that_cannot_start_leave_their_work_to_the_others)
{
    run_errand(&run_short_of_threads, "");
}
