// Converting maps between their forms.
#include "harness/harness.h"

#include <math.h>

enum {
    PLANES,
    PAIRS,
    WHOLE,
    FIXED,
    FORM_COUNT
};

typedef struct maps {
    fov_image first, second;
    bool has_second;
} maps;

// The positions, which are f64 pairs, in a form.
static maps encode(const fov_image *positions, int form)
{
    shape size = shape_of(positions);
    size.channels = form == PLANES ? 1 : 2;
    maps made = {host_image(size, form >= WHOLE ? FOV_S16 : FOV_F32),
                 .has_second = form == PLANES || form == FIXED};
    size.channels = 1;
    made.second = host_image(size, form == FIXED ? FOV_U16 : FOV_F32);
    for (int64_t i = 0; i < element_count(positions); i++) {
        double value = get_element(positions, i);
        if (form >= WHOLE && isnan(value))
            value = -1e9;
        if (form == FIXED) {
            value = rint(value * 32) / 32;
            const double fraction = (value - floor(value)) * (i % 2 ? 1024 : 32);
            set_element(&made.second, i / 2, get_element(&made.second, i / 2) + fraction);
            value = floor(value);
        }
        if (form == PLANES)
            set_element(i % 2 ? &made.second : &made.first, i / 2, value);
        else
            set_element(&made.first, i, value);
    }
    return made;
}

TEST_ROUNDS(warp_maps_convert_between_all_forms, DEPTH_BIT(FOV_U8), FORM_COUNT *FORM_COUNT)
{
    const int from = t->round / FORM_COUNT, to = t->round % FORM_COUNT;
    if (wants_few_kernels(t) && !(from == PLANES && to == FIXED))
        return;
    shape size = random_shape(t, 1);
    size.channels = 2;
    const fov_image positions = host_image(size, FOV_F64);
    for (int64_t i = 0; i < element_count(&positions); i++) {
        const double odd[] = {NAN, 1e9, -1e9, 40000.25, 2.5, -1 / 64.0};
        double value = (float)random_real(t, -3000, 3000);
        if (from >= WHOLE)
            value = from == FIXED && to != WHOLE ? floor(value * 32) / 32 : floor(value);
        else if (random_int(t, 0, 9) == 0)
            value = odd[random_int(t, 0, COUNT_OF(odd) - 1)];
        set_element(&positions, i, value);
    }
    const maps given = encode(&positions, from), expected = encode(&positions, to);
    const fov_image map1 = roi_of(t, &given.first), map2 = roi_of(t, &given.second);
    const fov_image dst1 = guarded_roi(t, shape_of(&expected.first), expected.first.depth);
    const fov_image dst2 = guarded_roi(t, shape_of(&expected.second), expected.second.depth);
    REQUIRE_OK(fov_convert_maps(t->queue, &map1, given.has_second ? &map2 : NULL, &dst1,
                                expected.has_second ? &dst2 : NULL));
    expect_pixels(t, &dst1, &expected.first, EXACT);
    if (expected.has_second)
        expect_pixels(t, &dst2, &expected.second, EXACT);
}
