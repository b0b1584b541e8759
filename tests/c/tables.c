#include "gpu/tables.h"

#include "harness/fake_device.h"
#include "harness/process.h"

#include <stdlib.h>

static fov_status build_square(const void *key, fov_bytes *table)
{
    const int number = *(const int *)key;
    if (number < 0)
        return FAIL(FOV_ERR_ARGUMENT, "no table for %d", number);
    int *square = malloc(sizeof *square);
    REQUIRE(square);
    *square = number * number;
    *table = (fov_bytes){square, sizeof *square};
    return FOV_OK;
}

static void look_up(fov_queue *queue, int number)
{
    fov_buffer *table;
    REQUIRE_OK(fov_gpu_table(queue, build_square, &number, sizeof number, &table));
    REQUIRE(*(const int *)fov_buffer_memory(table) == number * number);
    fov_buffer_release(&table);
}

TEST(tables_in_use_stay_while_old_ones_go)
{
    enum {
        MANY = 5000  // More than the device has room for.
    };
    const fake_gpu *gpu = open_fake_gpu();
    fov_queue *queue = extra_queue(gpu->device);
    for (int number = 1; number <= MANY; number++) {
        look_up(queue, 0);
        look_up(queue, number);
    }
    REQUIRE(gpu->copies == MANY + 1);

    fov_buffer *table;
    REQUIRE_ERROR(fov_gpu_table(queue, build_square, &(int){-1}, sizeof(int), &table),
                  FOV_ERR_ARGUMENT, "no table for -1");
}

TEST(tables_let_repeated_resizes_run_without_waiting)
{
    set_variable("FOVEAL_CACHE_DIR", "");
    const fake_gpu *gpu = open_fake_gpu();
    fov_queue *queue = extra_queue(gpu->device);
    fov_image src, dst;
    REQUIRE_OK(fov_image_create(gpu->device, 30, 20, 3, FOV_U8, &src));
    REQUIRE_OK(fov_image_create(gpu->device, 50, 11, 3, FOV_U8, &dst));
    for (int call = 0; call < 10; call++)
        REQUIRE_OK(fov_resize(queue, &src, &dst, NULL));
    REQUIRE(gpu->launches == 10 && gpu->copies == 2 && gpu->finishes == 0);
    fov_image_release(&src);
    fov_image_release(&dst);
}
