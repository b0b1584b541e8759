#include "harness/fake_device.h"

TEST_TARGETS(queue_sees_what_another_queue_wrote)
{
    fov_queue *const queues[] = {t->queue, extra_queue(t->device)};
    const fov_image zeros = host_image((shape){1000, 700, 1, 1}, FOV_U8);
    const fov_image images[] = {roi_of(t, &zeros), roi_of(t, &zeros)};
    enum {
        TURNS = 20
    };
    for (int turn = 0; turn < TURNS; turn++)
        REQUIRE_OK(
            fov_convert(queues[turn % 2], &images[turn % 2], 1, 1, &images[1 - turn % 2], NULL));

    const fov_image expected = host_image(shape_of(&zeros), FOV_U8);
    for (int64_t i = 0; i < element_count(&expected); i++)
        set_element(&expected, i, TURNS);
    expect_pixels(t, &images[0], &expected, EXACT);
}

TEST(queue_waits_for_another_only_when_a_buffer_changes_hands)
{
    fake_gpu *gpu = open_fake_gpu();
    fov_queue *first = extra_queue(gpu->device), *second = extra_queue(gpu->device);
    fov_buffer *buffer;
    REQUIRE_OK(fov_buffer_create(gpu->device, 100, &buffer));
    REQUIRE_OK(fov_queue_acquire(first, buffer));
    REQUIRE_OK(fov_queue_acquire(first, buffer));
    REQUIRE(gpu->orders == 0);
    REQUIRE_OK(fov_queue_acquire(second, buffer));
    REQUIRE(gpu->orders == 1 && gpu->waiting == second->stream && gpu->awaited == first->stream);

    // The pool hands the same memory on while the second queue may still be writing it.
    fov_buffer_release(&buffer);
    REQUIRE_OK(fov_buffer_create(gpu->device, 100, &buffer));
    REQUIRE_OK(fov_queue_acquire(first, buffer));
    REQUIRE(gpu->orders == 2 && gpu->waiting == first->stream && gpu->awaited == second->stream);
    REQUIRE(gpu->finishes == 0);
    fov_buffer_release(&buffer);
}

TEST(queue_finishes_when_destroyed_and_is_never_awaited_again)
{
    fake_gpu *gpu = open_fake_gpu();
    fov_queue *gone;
    fov_buffer *buffer;
    REQUIRE_OK(fov_queue_create(gpu->device, NULL, &gone));
    REQUIRE_OK(fov_buffer_create(gpu->device, 100, &buffer));
    REQUIRE_OK(fov_queue_acquire(gone, buffer));
    fov_queue_destroy(&gone);
    fov_queue_destroy(&gone);
    REQUIRE(!gone && gpu->finishes == 1);
    REQUIRE_OK(fov_queue_acquire(extra_queue(gpu->device), buffer));
    REQUIRE(gpu->orders == 0);
    fov_buffer_release(&buffer);
}

TEST_TARGETS(queue_borrows_a_stream_only_on_cuda)
{
    fov_queue *queue = NULL;
    const fov_status status =
        fov_queue_create(t->device, FOV_PARAMS(fov_queue_params, .borrow = true), &queue);
    if (t->device->backend == &fov_cuda_backend)
        REQUIRE(status == FOV_OK && fov_queue_finish(queue) == FOV_OK);
    else
        REQUIRE_ERROR(status, FOV_ERR_UNSUPPORTED, "cannot borrow");
    fov_queue_destroy(&queue);
}
