// A forked child has the CPU, and is refused a GPU that its parent started.
#include "c/process/support.h"
#include "gpu/library.h"
#include "gpu/opencl_api.h"

#include <foveal/interop.h>

#include <string.h>

static bool is_refused(fov_status status)
{
    return status == FOV_ERR_UNAVAILABLE && strstr(fov_last_error(), "after fork") &&
           strstr(fov_last_error(), "spawn");
}

typedef struct blur_job {
    workbench *bench;
    uint64_t expected;
    atomic_bool stop;
} blur_job;

static bool blurs_right(void *context)
{
    const blur_job *job = context;
    return run_workload(job->bench, workload_named("filter"), 0) == FOV_OK &&
           job->bench->hash == job->expected;
}

static void *keep_blurring(void *context)
{
    blur_job *job = context;
    while (!job->stop)
        blurs_right(job);
    return NULL;
}

static workbench *large_workbench(void)
{
    workbench *bench = workbench_on(NULL);
    bench->width = bench->height = WORKBENCH_MAX_SIDE;
    return bench;
}

// OpenCV 5.0's child hangs.
TEST(fork_leaves_a_threaded_blur_working_in_the_child)
{
    REQUIRE_OK(fov_cpu_set_threads(4));
    blur_job ours = {large_workbench()}, theirs = {large_workbench()};
    ours.expected = results_of(ours.bench, workload_named("filter"), 0);
    skip_unless_threads_survive_fork();
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, keep_blurring, &theirs) == 0);
    bool held = true;
    for (int i = 0; i < 5 && held; i++)
        held = holds_in_child(blurs_right, &ours);
    theirs.stop = true;
    pthread_join(other, NULL);
    REQUIRE(held);
}

typedef struct inheritance {
    fov_queue *queue;
    fov_image image, frame;
    fov_detector *detector;
    fov_superres *resolver;
    fov_fence *fence;
    workbench *bench;
} inheritance;

static void let_go(inheritance *things)
{
    fov_fence_destroy(&things->fence);
    fov_superres_destroy(&things->resolver);
    fov_detector_destroy(&things->detector);
    fov_image_release(&things->image);
    fov_device_set_pool_limit(fov_queue_device(things->queue), 0);
    fov_queue_destroy(&things->queue);
}

static bool refuses_all_and_lets_go(void *context)
{
    inheritance *things = context;
    fov_queue *queue = things->queue;
    fov_device *device = fov_queue_device(queue);
    const fov_image *image = &things->image;
    bool held = is_refused(fov_device_get(device->name, &(fov_device *){0})) &&
                is_refused(fov_queue_create(device, NULL, &(fov_queue *){0})) &&
                is_refused(fov_buffer_create(device, 1, &(fov_buffer *){0})) &&
                is_refused(fov_queue_finish(queue)) &&
                is_refused(fov_buffer_hand_over(image->buffer, queue)) &&
                is_refused(fov_copy(queue, image, &things->frame)) &&
                is_refused(fov_flip(queue, image, FOV_FLIP_BOTH, image)) &&
                is_refused(fov_detect(things->detector, &things->frame, NULL,
                                      &(const fov_detections *){0})) &&
                is_refused(fov_superres_push(things->resolver, &things->frame)) &&
                fov_fence_passed(things->fence);
    let_go(things);
    return held && fov_device_get("auto", &device) == FOV_OK && fov_device_is_cpu(device) &&
           run_workload(things->bench, workload_named("resize"), 0) == FOV_OK;
}

// With `used`, the tools have their memory on the device.
static void check_inheritance(fov_device *device, bool used)
{
    inheritance things = {.frame = host_image((shape){64, 128, 1, 1}, FOV_U8),
                          .bench = workbench_on(NULL)};
    REQUIRE_OK(fov_queue_create(device, NULL, &things.queue));
    REQUIRE_OK(fov_image_create(device, 64, 128, 1, FOV_U8, &things.image));
    REQUIRE_OK(fov_detector_create(things.queue, NULL, &things.detector));
    REQUIRE_OK(fov_superres_create(things.queue, NULL, &things.resolver));
    if (used) {
        REQUIRE_OK(fov_detect(things.detector, &things.frame, NULL, &(const fov_detections *){0}));
        REQUIRE_OK(fov_superres_push(things.resolver, &things.frame));
    }
    if (device->backend == &fov_cuda_backend)
        REQUIRE_OK(fov_fence_create(things.queue, &things.fence));

    // As if other threads were in the library at the moment of the fork.
    pthread_mutex_lock(&device->compile_lock);
    pthread_mutex_lock(&device->lock);
    const bool held = holds_in_child(refuses_all_and_lets_go, &things);
    pthread_mutex_unlock(&device->lock);
    pthread_mutex_unlock(&device->compile_lock);

    const size_t limit = device->pool_limit;
    const fov_status in_parent = fov_copy(things.queue, &things.frame, &things.image);
    let_go(&things);
    fov_device_set_pool_limit(device, limit);
    REQUIRE(held && in_parent == FOV_OK);
}

TEST_TARGETS(fork_leaves_a_gpu_that_refuses_calls_and_objects_that_can_be_freed)
{
    if (is_plain_gpu(t))
        check_inheritance(t->device, !wants_few_kernels(t));
}

// The mock aborts if a child calls it.
ERRAND(fork_with_the_mock)
{
    load_mock_driver();
    check_inheritance(fov_queue_device(queue_named("cuda")), true);
}

TEST(fork_leaves_a_child_that_never_calls_the_driver)
{
    choose_mock_nvrtc("");
    run_errand(&fork_with_the_mock, "");
}

static bool device_is_refused(void *name)
{
    return is_refused(fov_device_get(name, &(fov_device *){0}));
}

static bool device_works(void *name)
{
    fov_device *device;
    fov_queue *queue = NULL;
    fov_image image = {0};
    const fov_image pixel = fov_image_wrap(&(uint8_t){1}, 1, 1, 1, FOV_U8, 0);
    return fov_device_get(name, &device) == FOV_OK &&
           fov_queue_create(device, NULL, &queue) == FOV_OK &&
           fov_image_create(device, 1, 1, 1, FOV_U8, &image) == FOV_OK &&
           fov_copy(queue, &pixel, &image) == FOV_OK;
}

static void start_cuda(void)
{
    int (*start)(unsigned flags);
    REQUIRE_OK(fov_library_load("libcuda.so.1", (const char *[]){"cuInit", NULL}, &start));
    REQUIRE(start(0) == 0);
}

static void start_opencl(void)
{
    struct {
        OPENCL_API(LIBRARY_FIELD)
    } cl;
    REQUIRE_OK(
        fov_library_load("libOpenCL.so.1", (const char *[]){OPENCL_API(LIBRARY_NAME) NULL}, &cl));
    void *platforms[16], *id;
    unsigned count;
    REQUIRE(cl.clGetPlatformIDs(COUNT_OF(platforms), platforms, &count) == 0);
    static void *contexts[COUNT_OF(platforms)];
    for (unsigned i = 0; i < count; i++)
        if (cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, 1, &id,
                              NULL) == 0)
            contexts[i] = cl.clCreateContext(NULL, 1, &id, NULL, NULL, &(int){0});
    REQUIRE(contexts[0]);
}

static bool device_works_or_is_refused(void *name)
{
    return device_works(name) || device_is_refused(name);
}

// As PyTorch or OpenCV would in a data loader's parent, which has not yet called Foveal. A driver
// without threads of its own may survive.
ERRAND(fork_before_and_after_another_library_starts_the_driver)
{
    const bool is_mock = strcmp(argument, "mock") == 0;
    char *name = is_mock ? "cuda" : (char *)argument;
    if (is_mock)
        load_mock_driver();
    REQUIRE(holds_in_child(device_works, name));
    const bool is_cuda = strncmp(name, "cuda", 4) == 0;
    (is_cuda ? start_cuda : start_opencl)();
    skip_unless_threads_survive_fork();
    REQUIRE(holds_in_child(is_cuda ? device_is_refused : device_works_or_is_refused, name));
}

TEST_TARGETS(fork_spoils_only_a_driver_that_the_parent_started)
{
    if (is_plain_gpu(t))
        run_errand(&fork_before_and_after_another_library_starts_the_driver, t->device->name);
}

TEST(fork_spoils_only_a_mock_driver_that_the_parent_started)
{
    choose_mock_nvrtc("");
    run_errand(&fork_before_and_after_another_library_starts_the_driver, "mock");
}
