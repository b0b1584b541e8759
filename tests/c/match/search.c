// Every kind of search against the exhaustive one, which also makes all targets agree.
#include "c/match/reference.h"

#include <math.h>
#include <string.h>

#define DEPTHS (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32))

// A problem's views on the target.
typedef struct placed {
    fov_image query, train[MOST_SETS], masks[MOST_SETS];
    const fov_image *mask_list[MOST_SETS];
} placed;

static const placed *place(test_case *t, const problem *given, fov_match_params *params)
{
    placed *views = scratch(sizeof *views);
    views->query = roi_of(t, &given->query);
    for (int set = 0; set < given->sets; set++) {
        views->train[set] = roi_of(t, &given->train[set]);
        if (given->masks[set].width) {
            views->masks[set] = roi_of(t, &given->masks[set]);
            views->mask_list[set] = &views->masks[set];
        }
    }
    params->size = sizeof *params;
    params->norm = given->norm;
    params->masks = views->mask_list;
    return views;
}

// The harness names each instruction set, which leaves its extensions out. Gives whether this
// target's is the one that has any, and if so switches them on.
static bool switch_to_extensions(const test_case *t)
{
    const char *named = fov_cpu_isa();
    return fov_queue_is_cpu(t->queue) && fov_cpu_set_isa(NULL) == FOV_OK &&
           !strcmp(named, fov_cpu_isa());
}

static fov_match_norm norm_of_round(const test_case *t)
{
    return (fov_match_norm)(t->round % (t->depth == FOV_U8 ? 5 : 3));
}

static problem sized_problem(test_case *t, population kind, int queries, int rows, int length)
{
    const uint64_t family = random_bits(t) >> 8;
    return (problem){norm_of_round(t),
                     random_descriptors(t, kind, family, (shape){length, queries, 1, 1}),
                     {random_descriptors(t, kind, family, (shape){length, rows, 1, 1})},
                     .sets = 1};
}

static fov_image random_mask(test_case *t, shape size)
{
    const fov_image mask = host_image(size, FOV_U8);
    const int one_in = random_int(t, 0, 1) ? 2 : 60;
    for (int64_t i = 0; i < element_count(&mask); i++)
        ((uint8_t *)mask.host)[i] = random_int(t, 1, one_in) == 1 ? random_int(t, 1, 255) : 0;
    return mask;
}

static problem random_problem(test_case *t)
{
    static const int lengths[] = {1, 2, 3, 7, 16, 32, 33, 61, 64, 128, 261};
    const population kind = (population)(t->round % POPULATIONS);
    const int length = lengths[random_int(t, 0, COUNT_OF(lengths) - 1)];
    const int channels = length % 3 ? 1 : 3, batch = random_int(t, 0, 5) ? 1 : 2;
    const int queries = random_int(t, 1, random_int(t, 0, 4) ? 40 : 5);
    const uint64_t family = random_bits(t) >> 8;
    problem made = {
        norm_of_round(t),
        random_descriptors(t, kind, family, (shape){length / channels, queries, channels, batch}),
        .sets = random_int(t, 0, 2) ? 1 : random_int(t, 2, MOST_SETS)};
    for (int set = 0; set < made.sets; set++) {
        const int rows = random_int(t, 1, random_int(t, 0, 4) ? 6000 / (length + 8) : 12);
        made.train[set] =
            random_descriptors(t, kind, family, (shape){length, rows, 1, random_int(t, 1, batch)});
        if (random_int(t, 0, 3) == 0)
            made.masks[set] = random_mask(t, (shape){rows, queries, 1, random_int(t, 1, batch)});
    }
    return made;
}

static int count_kept(const problem *given, const fov_match_params *params, int image, int query,
                      const neighbour *ranked, int count)
{
    if (params->ratio > 0 && count > 1 && ranked[0].distance >= params->ratio * ranked[1].distance)
        return 0;
    if (params->cross_check && count > 0 && nearest_query(given, image, ranked[0].index) != query)
        return 0;
    int within = 0;
    while (within < count && (!params->has_radius || ranked[within].distance <= params->radius))
        within++;
    return within;
}

static void check_nearest(test_case *t, const problem *given, int k, fov_match_params params)
{
    const shape size = {k, given->query.height, 1, given->query.batch};
    const fov_image indices = host_image(size, FOV_S32), distances = host_image(size, FOV_F32);
    neighbour *ranked = scratch(sizeof *ranked * (size_t)(train_rows_of(given) + 1));
    for (int i = 0; !t->compile_only && i < size.height * size.batch; i++) {
        const int image = i / size.height, query = i % size.height;
        const int count = count_kept(given, &params, image, query, ranked,
                                     rank_rows(given, image, query, MAX_OF(k, 2), ranked));
        for (int n = 0; n < k; n++) {
            ((int32_t *)indices.host)[i * k + n] = n < count ? ranked[n].index : -1;
            ((float *)distances.host)[i * k + n] = n < count ? ranked[n].distance : INFINITY;
        }
    }

    const placed *views = place(t, given, &params);
    const char *isa = fov_cpu_isa();
    for (int turn = 0; turn == 0 || (turn == 1 && switch_to_extensions(t)); turn++) {
        test_case apart = *t;  // So that a second turn draws nothing from the case's numbers.
        const fov_image got_indices = guarded_roi(&apart, size, FOV_S32);
        const fov_image got_distances = guarded_roi(&apart, size, FOV_F32);
        REQUIRE_OK(fov_match(t->queue, &views->query, views->train, given->sets, &got_indices,
                             &got_distances, &params));
        expect_pixels(t, &got_indices, &indices, EXACT);
        expect_pixels(t, &got_distances, &distances, EXACT);
    }
    REQUIRE_OK(fov_cpu_set_isa(isa));
}

static void release_matches(void *matches)
{
    fov_matches_release(matches);
}

static void check_within(test_case *t, const problem *given, float radius)
{
    // Nothing runs, so the counts that size the results would be whatever memory held.
    if (t->compile_only)
        return;
    fov_match_params params = {0};
    const placed *views = place(t, given, &params);
    fov_matches *found = scratch(sizeof *found);
    defer(release_matches, found);
    REQUIRE_OK(fov_match_radius(t->queue, &views->query, views->train, given->sets, radius, &params,
                                found));
    const int queries = given->query.height, lists = queries * given->query.batch;
    REQUIRE(found->starts.width == lists + 1);
    const int32_t *starts = fetch(t, &found->starts).host;
    const int32_t *indices = found->count ? fetch(t, &found->indices).host : NULL;
    const float *distances = found->count ? fetch(t, &found->distances).host : NULL;
    REQUIRE(starts[0] == 0 && starts[lists] == found->count);

    neighbour *ranked = scratch(sizeof *ranked * (size_t)(train_rows_of(given) + 1));
    params = (fov_match_params){.has_radius = true, .radius = radius};
    for (int i = 0; i < lists; i++) {
        const int count = count_kept(given, &params, 0, 0, ranked,
                                     rank_rows(given, i / queries, i % queries, INT32_MAX, ranked));
        EXPECT(t, starts[i + 1] - starts[i] == count, "query %d has %d matches, not %d", i,
               starts[i + 1] - starts[i], count);
        for (int n = 0; n < count; n++)
            REQUIRE(indices && distances && indices[starts[i] + n] == ranked[n].index &&
                    distances[starts[i] + n] == ranked[n].distance);
    }
}

// A distance that occurs, so that the radius is seen to be inclusive.
static float random_radius(test_case *t, const problem *given)
{
    neighbour *ranked = scratch(sizeof *ranked * (size_t)train_rows_of(given));
    const int count = rank_rows(given, 0, 0, INT32_MAX, ranked);
    const int rank = random_int(t, 0, random_int(t, 0, 1) ? 2 : 100);
    return count ? ranked[MIN_OF(rank, count - 1)].distance : INFINITY;
}

TEST_ROUNDS(matcher_finds_the_k_nearest, DEPTHS, 40)
{
    static const int ks[] = {1, 2, 2, 2, 3, 5, 40, 700};
    const problem given = random_problem(t);
    fov_match_params params = {.has_radius = random_int(t, 0, 3) == 0};
    params.radius = params.has_radius ? random_radius(t, &given) : 0;
    check_nearest(t, &given, ks[random_int(t, 0, COUNT_OF(ks) - 1)], params);
}

TEST_EACH(matcher_applies_the_ratio_test_and_cross_check, DEPTHS)
{
    const problem given = random_problem(t);
    const int which = random_int(t, 1, 3);
    fov_match_params params = {.cross_check = which & 1};
    params.ratio = which & 2 ? fminf((float)random_real(t, 0.8, 1.05), 1) : 0;
    params.has_radius = random_int(t, 0, 3) == 0;
    params.radius = params.has_radius ? random_radius(t, &given) : 0;
    check_nearest(t, &given, 1, params);
}

TEST_EACH(matcher_radius_finds_all_rows_within_it, DEPTHS)
{
    const problem given = random_problem(t);
    const float radius = random_radius(t, &given);
    if (t->round % 2)
        switch_to_extensions(t);
    check_within(t, &given, t->round == 7 ? 0 : t->round == 13 ? INFINITY : radius);
}

// Wide cells on a GPU, and on the CPU many strips, which threads share.
TEST_ROUNDS(matcher_searches_many_rows, DEPTHS, 5)
{
    const problem given =
        sized_problem(t, t->round == 4 ? HEAVY_TIES : UNIFORM, 17, t->round % 3 ? 4200 : 16500, 16);
    check_nearest(t, &given, 2, (fov_match_params){0});
}

TEST_ROUNDS(matcher_takes_more_queries_than_a_block_holds, DEPTH_BIT(FOV_U8), 1)
{
    const problem given = sized_problem(t, UNIFORM, 16500, 17, 2);
    check_nearest(t, &given, 1, (fov_match_params){0});
}

// Long enough for fewer levels, for blocks of few rows, and for sums beyond 32 bits.
TEST_ROUNDS(matcher_takes_long_descriptors, DEPTH_BIT(FOV_U8), 5)
{
    if (wants_few_kernels(t) && t->round > 0)
        return;
    const problem given =
        sized_problem(t, TINY, t->round == 1 ? 8 : 16, 16, t->round == 1 ? 140001 : 1100);
    check_nearest(t, &given, 2, (fov_match_params){0});
}

TEST_TARGETS(matcher_without_train_rows_finds_nothing)
{
    problem given = sized_problem(t, UNIFORM, 3, 1, 4);
    given.sets = 0;
    check_nearest(t, &given, 2, (fov_match_params){0});
    check_nearest(t, &given, 1, (fov_match_params){.cross_check = true, .ratio = 0.5F});
    check_within(t, &given, 10);
}

TEST_TARGETS(matcher_gives_three_ties_in_order_when_k_is_five)
{
    float origin[] = {0, 0}, points[] = {0, 5, 3, 4, 5, 0};
    int32_t order[] = {0, 1, 2, -1, -1};
    float lengths[] = {5, 5, 5, INFINITY, INFINITY};
    const fov_image host[] = {
        fov_image_wrap(origin, 2, 1, 1, FOV_F32, 0), fov_image_wrap(points, 2, 3, 1, FOV_F32, 0),
        fov_image_wrap(order, 5, 1, 1, FOV_S32, 0), fov_image_wrap(lengths, 5, 1, 1, FOV_F32, 0)};
    const fov_image query = roi_of(t, &host[0]), train = roi_of(t, &host[1]);
    const fov_image indices = guarded_roi(t, shape_of(&host[2]), FOV_S32);
    const fov_image distances = guarded_roi(t, shape_of(&host[3]), FOV_F32);
    REQUIRE_OK(fov_match(t->queue, &query, &train, 1, &indices, &distances, NULL));
    expect_pixels(t, &indices, &host[2], EXACT);
    expect_pixels(t, &distances, &host[3], EXACT);
}

// Row i holds the number i, so each query is found where it says, in whichever block that is.
TEST_TARGETS(matcher_indexes_more_than_2_to_the_18_rows)
{
    enum {
        ROWS = 600000,
        QUERIES = 16
    };
    const fov_image numbers = host_image((shape){4, ROWS, 1, 1}, FOV_U8);
    const fov_image wanted = host_image((shape){1, QUERIES, 1, 1}, FOV_S32);
    for (int32_t i = 0; i < ROWS; i++)
        ((int32_t *)numbers.host)[i] = i;
    for (int32_t i = 0; i < QUERIES; i++)
        ((int32_t *)wanted.host)[i] = ROWS - 1 - i * 39001;
    const fov_image asked = fov_image_wrap(wanted.host, 4, QUERIES, 1, FOV_U8, 0);
    const fov_image query = roi_of(t, &asked), indices = guarded_roi(t, shape_of(&wanted), FOV_S32);
    const fov_image distances = guarded_roi(t, shape_of(&wanted), FOV_F32);
    fov_image train;
    REQUIRE_OK(fov_image_create(t->device, 4, ROWS, 1, FOV_U8, &train));
    fov_status status = fov_copy(t->queue, &numbers, &train);
    if (status == FOV_OK)
        status = fov_match(t->queue, &query, &train, 1, &indices, &distances,
                           FOV_PARAMS(fov_match_params, .norm = FOV_MATCH_HAMMING));
    fov_image_release(&train);
    REQUIRE_OK(status);
    expect_pixels(t, &indices, &wanted, EXACT);
}
