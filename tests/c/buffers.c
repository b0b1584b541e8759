#include "harness/fake_device.h"

#define KB ((size_t)1024)

static void count_release(void *count)
{
    ++*(int *)count;
}

static fov_buffer *created(fov_device *device, size_t bytes)
{
    fov_buffer *buffer;
    REQUIRE_OK(fov_buffer_create(device, bytes, &buffer));
    return buffer;
}

static void drop(fov_buffer *buffer)
{
    fov_buffer_release(&buffer);
}

TEST(buffer_releases_foreign_memory_once_after_its_last_reference)
{
    int releases = 0;
    uint8_t memory[16];
    fov_buffer *buffer;
    REQUIRE_OK(fov_buffer_wrap(NULL, memory, sizeof memory, count_release, &releases, &buffer));
    REQUIRE(fov_buffer_memory(buffer) == memory);
    fov_buffer *second = fov_buffer_retain(buffer);
    fov_buffer_release(&buffer);
    REQUIRE(!buffer && releases == 0);
    fov_buffer_release(&second);
    fov_buffer_release(&second);
    fov_buffer_release(NULL);
    REQUIRE(releases == 1);
}

TEST_TARGETS(buffer_that_is_refused_is_not_released)
{
    int releases = 0;
    fov_buffer *buffer = NULL;
    REQUIRE_ERROR(fov_buffer_wrap(t->device, NULL, 4, count_release, &releases, &buffer),
                  FOV_ERR_ARGUMENT, "memory: is NULL");
    if (t->device->backend == &fov_opencl_backend)
        REQUIRE_ERROR(fov_buffer_wrap(t->device, &releases, 4, count_release, &releases, &buffer),
                      FOV_ERR_UNSUPPORTED, "cannot adopt");
    REQUIRE(!buffer && releases == 0);
}

static void require_finished(void *gpu)
{
    REQUIRE(((fake_gpu *)gpu)->finishes == 1);
}

TEST(buffer_waits_for_queued_work_before_it_releases_foreign_memory)
{
    fake_gpu *gpu = open_fake_gpu();
    fov_buffer *buffer;
    REQUIRE_OK(fov_buffer_wrap(gpu->device, scratch(16), 16, require_finished, gpu, &buffer));
    REQUIRE_OK(fov_queue_acquire(extra_queue(gpu->device), buffer));
    drop(buffer);
    REQUIRE(gpu->finishes == 1 && gpu->frees == 0);
}

TEST(buffer_that_is_handed_over_orders_the_queues_and_can_be_abandoned_without_waiting)
{
    fake_gpu *gpu = open_fake_gpu();
    fov_queue *theirs = extra_queue(gpu->device), *ours = extra_queue(gpu->device);
    int releases = 0;
    fov_buffer *buffer;
    REQUIRE_OK(fov_buffer_wrap(gpu->device, scratch(16), 16, count_release, &releases, &buffer));
    REQUIRE_ERROR(fov_buffer_hand_over(buffer, NULL), FOV_ERR_DEVICE, "the queue is on cpu");
    REQUIRE_OK(fov_buffer_hand_over(buffer, theirs));
    REQUIRE_OK(fov_queue_acquire(ours, buffer));
    REQUIRE(gpu->orders == 1 && gpu->awaited == fov_queue_stream(theirs));
    REQUIRE_OK(fov_buffer_hand_over(buffer, theirs));
    REQUIRE(gpu->orders == 2 && gpu->awaited == fov_queue_stream(ours));
    fov_buffer_abandon(&buffer);
    REQUIRE(!buffer && releases == 1 && gpu->finishes == 0);
}

TEST_TARGETS(fence_exists_only_on_cuda)
{
    fov_fence *fence = NULL;
    const fov_status status = fov_fence_create(t->queue, &fence);
    if (t->device->backend == &fov_cuda_backend)
        REQUIRE(status == FOV_OK && fence);
    else
        REQUIRE_ERROR(status, FOV_ERR_UNSUPPORTED, "queue: CUDA is needed");
    fov_fence_wait(fence);
    REQUIRE(fov_fence_passed(fence));
    fov_fence_destroy(&fence);
    REQUIRE(!fence);
}

TEST(buffer_pool_reuses_near_sizes_but_keeps_views_to_the_size_asked)
{
    fake_gpu *gpu = open_fake_gpu();
    drop(created(gpu->device, 65000));
    fov_buffer *near = created(gpu->device, 64000);
    REQUIRE(gpu->allocations == 1);
    const fov_image view = {near, .width = 64001, .height = 1, .channels = 1, .batch = 1};
    REQUIRE_ERROR(fov_check_view(&view, "src"), FOV_ERR_ARGUMENT, "buffer of 64000 bytes");

    drop(created(gpu->device, 64000));
    REQUIRE(gpu->allocations == 2);
    drop(near);
    drop(created(gpu->device, 1000));
    REQUIRE(gpu->allocations == 3);
}

TEST(buffer_pool_stays_under_its_limit_by_freeing_the_oldest)
{
    fake_gpu *gpu = open_fake_gpu();
    fov_device_set_pool_limit(gpu->device, 100 * KB);
    drop(created(gpu->device, 64 * KB));
    drop(created(gpu->device, 32 * KB));
    REQUIRE(gpu->frees == 0);
    drop(created(gpu->device, 16 * KB));
    REQUIRE(gpu->frees == 1 && gpu->device->pool_bytes == 48 * KB);
    drop(created(gpu->device, 128 * KB));
    REQUIRE(gpu->frees == 2 && gpu->device->pool_bytes == 48 * KB);
    fov_device_set_pool_limit(gpu->device, 0);
    REQUIRE(gpu->bytes_in_use == 0);
}

TEST(buffer_pool_empties_before_memory_runs_out)
{
    fake_gpu *gpu = open_fake_gpu();
    fov_device_set_pool_limit(gpu->device, FAKE_MEMORY_BYTES);
    drop(created(gpu->device, 512 * KB));
    fov_buffer *large = created(gpu->device, 768 * KB), *more = NULL;
    REQUIRE(gpu->frees == 1);
    REQUIRE_ERROR(fov_buffer_create(gpu->device, 500000, &more), FOV_ERR_MEMORY,
                  "out of memory on fake:0: could not allocate 0.5 MB");
    REQUIRE(!more);
    drop(large);
}

TEST_TARGETS(buffer_too_large_is_refused_and_the_device_lives_on)
{
    fov_buffer *buffer = NULL;
    const size_t too_much = fov_device_describe(t->device)->memory_bytes + 1;
    REQUIRE_ERROR(fov_buffer_create(t->device, too_much, &buffer), FOV_ERR_MEMORY, "out of memory");
    REQUIRE_ERROR(fov_buffer_create(t->device, SIZE_MAX, &buffer), FOV_ERR_MEMORY, "out of memory");
    REQUIRE_ERROR(fov_buffer_create(t->device, 0, &buffer), FOV_ERR_ARGUMENT, "bytes: is 0");
    REQUIRE(!buffer);
    drop(created(t->device, 1));
}
