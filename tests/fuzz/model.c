// Model files of either format. One that loads must also be safe to run.
#include "tests/fuzz/fuzz.h"

#include <foveal/cascade_xml.h>
#include <foveal/foveal.h>

#include <zlib.h>

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    WIDTH = 37,
    HEIGHT = 70,
};

static fov_cascade *load(const uint8_t *bytes, size_t size)
{
    char path[32];
    const int file = memfd_create("model", 0);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    fov_cascade *model = NULL;
    const fov_status status = fov_cascade_load_any(path, &model);
    close(file);
    REQUIRE(status == FOV_OK || (status == FOV_ERR_IO && !model && strstr(fov_last_error(), path)));
    return model;
}

// Chance would never get a changed file past its checksum.
static fov_cascade *load_with_checksum(const uint8_t *bytes, size_t size)
{
    if (size < 4 || bytes[0] != 'F')
        return NULL;
    uint8_t *mended = memcpy(malloc(size), bytes, size);
    const uLong checksum = crc32_z(0, bytes, size - 4);
    for (int i = 0; i < 4; i++)
        mended[size - 4 + i] = (uint8_t)(checksum >> 8 * i);
    fov_cascade *model = NULL;
    const fov_status status = fov_cascade_decode(mended, size, &model);
    REQUIRE(status == (model ? FOV_OK : FOV_ERR_IO));
    free(mended);
    return model;
}

static void check_round_trip(const fov_cascade *model)
{
    const void *first, *second;
    size_t first_size, second_size;
    if (fov_cascade_encode(model, &first, &first_size) == FOV_ERR_UNSUPPORTED)
        return;
    fov_cascade *again = load(first, first_size);
    REQUIRE(again && fov_cascade_encode(again, &second, &second_size) == FOV_OK);
    REQUIRE(first_size == second_size && !memcmp(first, second, first_size));
    fov_cascade_release(&again);
}

static void detect(fov_cascade *model)
{
    static uint8_t pixels[HEIGHT * WIDTH * 3];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i >> 3);
    const fov_image image = fov_image_wrap(pixels, WIDTH, HEIGHT, 3, FOV_U8, 0);
    const double height = fov_cascade_describe(model)->object_height;
    const fov_detect_params params = {sizeof params, true, -INFINITY, .max_height = 1.1 * height};
    fov_detector *detector;
    const fov_detections *found;
    REQUIRE(fov_detector_create(NULL, model, &detector) == FOV_OK);
    REQUIRE(fov_detect(detector, &image, &params, &found) == FOV_OK);
    for (int64_t i = 0; i < found->count; i++)
        REQUIRE(isfinite(found->items[i].score) && found->items[i].box.height > 0);
    fov_detector_destroy(&detector);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fov_cascade *model = load(bytes, size);
    if (!model)
        model = load_with_checksum(bytes, size);
    if (model) {
        check_round_trip(model);
        detect(model);
    }
    fov_cascade_release(&model);
    return 0;
}
