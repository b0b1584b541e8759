// The screen's limit, on the pairs that come closest to breaking it.
#include "c/match/reference.h"
#include "tools/match/metric.h"

// Each element of the pair lies just beyond a boundary between codes, on the side that faces the
// other, so that the codes are a whole pitch further apart than the numbers.
static void check_worst_pair(test_case *t, fov_match_norm norm, int length, int levels)
{
    const fov_image a = host_image((shape){length, 1, 1, 1}, FOV_F32);
    const fov_image b = host_image(shape_of(&a), FOV_F32);
    const match_metric metric = fov_match_metric(norm, &a, levels, NO_SCREEN_LIMIT);
    const float range = ldexpf((float)random_real(t, 1, 2), random_int(t, -25, 50));
    const float scale = scale_of_range(metric, range);
    const int apart = random_int(t, 0, metric.levels - 2);
    int64_t of_codes = 0;
    for (int i = 0; i < length; i++) {
        const float centre = range * (float)random_real(t, -2, 2);
        const double low = random_int(t, 0, metric.levels - 1 - apart) + 0.5 - metric.levels / 2.0;
        set_element(&a, i, centre + (low - 1e-4) / scale);
        set_element(&b, i, centre + (low + apart + 1e-4) / scale);
        const int64_t gap = code_of(metric, (float)get_element(&b, i), centre, scale) -
                            code_of(metric, (float)get_element(&a, i), centre, scale);
        of_codes += norm == FOV_MATCH_L1 ? gap : gap * gap;
    }

    neighbour pair;
    REQUIRE(rank_rows(&(problem){norm, a, {b}, .sets = 1}, 0, 0, 1, &pair) == 1);
    const int32_t limit = screen_limit(metric, scale, pair.distance);
    EXPECT(t, of_codes <= limit && limit < 1.05 * (double)of_codes,
           "codes are %lld apart, and the limit is %d", (long long)of_codes, limit);
}

TEST(matcher_screen_limit_is_safe_and_tight)
{
    for (int i = 0; i < 600; i++)
        check_worst_pair(t, (fov_match_norm)(i % 3), i < 6 ? 20000 : random_int(t, 64, 300),
                         i % 2 ? 127 : 255);
}
