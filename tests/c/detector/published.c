// OpenCV's published model beside an implementation of its detector in double precision.
#include "c/detector/reference.h"
#include "tools/cascade/rects/rects.h"

#include <foveal/cascade_xml.h>

#include <zlib.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FILE = 1 << 21,
    MAX_BOXES = 32,
};

typedef struct fixture {
    fov_image image, channels;
    int levels, windows, accepted, count;
    fov_detection boxes[MAX_BOXES];
} fixture;

static const char *data_path(const char *folder, const char *name, const char *suffix)
{
    const char *root = getenv("FOVEAL_DATA");
    if (!root)
        skip_test("set FOVEAL_DATA to a folder that holds softcascade/");
    char *path = scratch(PATH_MAX);
    snprintf(path, PATH_MAX, "%s/softcascade/%s%s%s", root, folder, name, suffix);
    return path;
}

static char *read_expected(const char *name, const char *suffix)
{
    char *bytes = scratch(MAX_FILE);
    FILE *file = fopen(data_path("expected/", name, suffix), "rb");
    if (!file)
        skip_test("FOVEAL_DATA has no softcascade/expected/");
    const size_t size = fread(bytes, 1, MAX_FILE - 1, file);
    fclose(file);
    REQUIRE(size > 0);
    return bytes;
}

static int big_endian(const uint8_t *at)
{
    return at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

static int predict(int filter, int left, int up, int corner)
{
    const int to_left = abs(up - corner), to_up = abs(left - corner);
    const int to_corner = abs(left + up - 2 * corner);
    const int nearest = to_left <= MIN_OF(to_up, to_corner) ? left
                        : to_up <= to_corner                ? up
                                                            : corner;
    return (const int[]){0, left, up, (left + up) / 2, nearest}[filter];
}

// 8-bit grey or RGB.
static fov_image read_png(const char *name, const char *suffix)
{
    const uint8_t *file = (uint8_t *)read_expected(name, suffix);
    const int channels = file[25] == 2 ? 3 : 1, height = big_endian(file + 20);
    const fov_image image = host_image((shape){big_endian(file + 16), height, channels, 1}, FOV_U8);
    const int length = image.width * channels;
    uLongf packed_size = 0, size = (uLongf)(length + 1) * (uLongf)height;
    uint8_t *packed = scratch(MAX_FILE), *rows = scratch(size);
    for (const uint8_t *at = file + 8; memcmp(at + 4, "IEND", 4) != 0; at += big_endian(at) + 12) {
        if (memcmp(at + 4, "IDAT", 4) == 0) {
            memcpy(packed + packed_size, at + 8, (size_t)big_endian(at));
            packed_size += (uLongf)big_endian(at);
        }
    }
    REQUIRE(uncompress(rows, &size, packed, packed_size) == Z_OK);
    for (int y = 0; y < height; y++, rows += length + 1) {
        uint8_t *at = fov_row(&image, 0, y);
        for (int i = 0; i < length; i++, at++)
            *at = (uint8_t)(rows[1 + i] + predict(rows[0], i < channels ? 0 : at[-channels],
                                                  y ? at[-length] : 0,
                                                  y && i >= channels ? at[-length - channels] : 0));
    }
    return image;
}

static double next_number(char **text)
{
    return strtod(strchr(*text, ',') + 1, text);
}

static fixture read_fixture(const char *name)
{
    fixture f = {read_png(name, ".png"), read_png(name, ".channels.png")};
    char *text = strstr(read_expected("summary", ".csv"), name);
    int *counts[] = {&f.levels, &f.windows, &f.accepted, &f.count};
    for (int i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = (int)next_number(&text);
    REQUIRE(f.count <= MAX_BOXES);
    text = strchr(read_expected(name, ".csv"), '\n');
    for (fov_detection *at = f.boxes; at < f.boxes + f.count; at++) {
        float *fields[] = {&at->box.x, &at->box.y, &at->box.width, &at->box.height, &at->score};
        for (int i = 0; i < COUNT_OF(fields); i++)
            *fields[i] = (float)next_number(&text);
    }
    return f;
}

static fov_cascade *published(const char *name)
{
    fov_cascade *model;
    REQUIRE_OK(fov_cascade_load_any(data_path("", name, ".xml.gz"), &model));
    return keep_model(model);
}

static void free_features(void *features)
{
    fov_rects_free(features);
}

static void expect_channels(test_case *t, const fov_cascade *model, const fixture *f)
{
    cascade_plan *plan = scratch(sizeof *plan);
    REQUIRE_OK(fov_cascade_plan(model, &(plan_request){f->image.width, f->image.height}, plan));
    rect_features *features = scratch(sizeof *features);
    defer(free_features, features);
    REQUIRE_OK(fov_rects_create(&(search_setup){t->queue, model, plan, 1}, features));
    REQUIRE_OK(
        fov_rects_build(features, &(search_job){roi_of(t, &f->image), .order = FOV_ORDER_RGB}));
    expect_pixels(t, &features->channels, &f->channels, 2);
    expect_same_everywhere(t, &features->channels);

    const fov_image got = fetch(t, &features->channels);
    const int cells = got.width * got.height / CHANNELS;
    for (int c = 0; c < CHANNELS; c++) {
        int off = 0;
        for (int i = c * cells; i < (c + 1) * cells; i++)
            off += fov_row(&got, 0, 0)[i] != fov_row(&f->channels, 0, 0)[i];
        EXPECT(t, off <= cells / 200, "%d of channel %d's %d cells are off", off, c, cells);
    }
}

static bool is_partner(fov_detection a, fov_detection b, float least_overlap, float tolerance)
{
    return overlap_of_union(a.box, b.box) >= least_overlap && fabsf(a.score - b.score) <= tolerance;
}

TEST_ROUNDS(detector_meets_the_published_fixtures, DEPTH_BIT(FOV_U8), 4)
{
    static const char *const names[] = {"person_324", "crop001572", "person_and_bike_125",
                                        "person_and_bike_011"};
    const fixture f = read_fixture(names[t->round]);
    fov_cascade *model = published("inria_caltech-17.01.2013");
    expect_channels(t, model, &f);

    fov_detector *detector = detector_of(t->queue, model);
    const fov_detect_params params = {sizeof params, true, -INFINITY, .order = FOV_ORDER_RGB,
                                      .whole_windows = true};
    const fov_detections *found;
    REQUIRE_OK(fov_detect_in_channels(detector, &f.image, &f.channels, &params, &found));
    EXPECT(t, found->accepted == f.accepted && found->count == f.count, "%d accepted and %d kept",
           (int)found->accepted, (int)found->count);
    for (int i = 0; i < found->count; i++)
        EXPECT(t, is_partner(found->items[i], f.boxes[i], 1, 0.01F), "box %d differs", i);

    REQUIRE_OK(fov_detect(detector, &f.image, &params, &found));
    REQUIRE(found->levels == f.levels && found->windows == f.windows);
    EXPECT(t, 50 * llabs(found->accepted - f.accepted) <= f.accepted, "%d accepted",
           (int)found->accepted);
    for (int i = 0; i < f.count && f.boxes[i].score > 150; i++) {
        bool has_partner = false;
        for (int k = 0; k < found->count; k++)
            has_partner |= is_partner(found->items[k], f.boxes[i], 0.7F, 6);
        EXPECT(t, has_partner, "box %d has no partner", i);
    }
    expect_detections_everywhere(t, found);
}

// The model of 2012 shares its two larger octaves with the later one, but not the smallest.
TEST_TARGETS(detector_runs_the_older_published_model)
{
    const fixture f = read_fixture("person_324");
    const fov_detections *found;
    REQUIRE_OK(fov_detect(
        detector_of(t->queue, published("soft-cascade-17.12.2012")), &f.image,
        FOV_PARAMS(fov_detect_params, .order = FOV_ORDER_RGB, .whole_windows = true), &found));
    EXPECT(t, found->count > 0 && is_partner(found->items[0], f.boxes[0], 0.7F, 6), "no person");
    expect_detections_everywhere(t, found);
}
