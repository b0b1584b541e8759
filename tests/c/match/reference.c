#include "c/match/reference.h"

#include <math.h>
#include <stdlib.h>

static double near_duplicate(test_case *t, uint64_t original, int i)
{
    test_case source = {.random_state = original * 1000003 + (uint64_t)i};
    const double value = random_real(&source, 2, 250);
    const int change = random_int(t, 0, 15) ? 0 : random_int(t, -2, 2);
    return value + change * (t->depth == FOV_F32 ? 0x1p-16 : 1);
}

static double random_value(test_case *t, population kind, uint64_t original, int i)
{
    static const double wild[] = {NAN, INFINITY, -INFINITY, 3e38, -3e38, 1e19};
    const bool is_float = t->depth == FOV_F32;
    switch (kind) {
    case HEAVY_TIES: return i % 8 < 2 ? 3 * random_int(t, 0, 1) : 200;
    case NEAR_DUPLICATES: return near_duplicate(t, original, i);
    case LARGE_OFFSET: return is_float ? 1e6 + random_real(t, 0, 1) : random_int(t, 252, 255);
    case MANY_MAGNITUDES: return ldexp(random_real(t, -1, 1), (int)(original % 8) * 5 - 4);
    case NOT_FINITE: return random_int(t, 0, 300) ? random_int(t, 0, 255) : wild[original % 6];
    case TINY: return is_float ? random_real(t, 0, 1e-21) : random_int(t, 0, 1) * 255;
    case FEW_PITCHES:
        return original % 8 ? 100 + random_real(t, 0, 2) : (i + original / 8) % 2 * 255;
    default: return random_real(t, 0, 255);
    }
}

fov_image random_descriptors(test_case *t, population kind, uint64_t family, shape size)
{
    const fov_image rows = host_image(size, t->depth);
    const int length = size.width * size.channels;
    for (int64_t row = 0; row < (int64_t)size.height * size.batch; row++) {
        const uint64_t original = family + (uint64_t)random_int(t, 0, 15);
        for (int i = 0; i < length; i++)
            set_element(&rows, row * length + i, random_value(t, kind, original, i));
    }
    return rows;
}

static float distance_of_bytes(fov_match_norm norm, const uint8_t *a, const uint8_t *b, int length)
{
    int64_t sum = 0;
    for (int i = 0; i < length; i++) {
        const int gap = abs(a[i] - b[i]), bits = a[i] ^ b[i];
        if (norm == FOV_MATCH_HAMMING)
            sum += __builtin_popcount((unsigned)bits);
        else if (norm == FOV_MATCH_HAMMING2)
            sum += !!(bits & 3) + !!(bits & 12) + !!(bits & 48) + !!(bits & 192);
        else
            sum += norm == FOV_MATCH_L1 ? gap : gap * gap;
    }
    return (float)sum;
}

// In the order that docs/matching.md gives.
static float distance_of_floats(fov_match_norm norm, const float *a, const float *b, int length)
{
    float places[16] = {0}, fours[4] = {0};
    const int whole = length / 16 * 16;
    for (int i = 0; i < whole; i++)
        places[i % 16] += norm == FOV_MATCH_L1 ? fabsf(a[i] - b[i]) : (a[i] - b[i]) * (a[i] - b[i]);
    for (int i = 0; i < 16; i++)
        fours[i % 4] += places[i];
    float sum = (fours[0] + fours[2]) + (fours[1] + fours[3]);
    for (int i = whole; i < length; i++)
        sum += norm == FOV_MATCH_L1 ? fabsf(a[i] - b[i]) : (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

// NaN for a pair that its mask rules out.
static float distance_of(const problem *given, int image, int query, int index)
{
    const fov_image *train = given->train, *mask = given->masks;
    for (; index >= train->height; train++, mask++)
        index -= train->height;
    if (mask->width && !fov_row(mask, image % mask->batch, query)[index])
        return NAN;
    const void *a = fov_row(&given->query, image, query);
    const void *b = fov_row(train, image % train->batch, index);
    const int length = train->width * train->channels;
    const float sum = train->depth == FOV_F32 ? distance_of_floats(given->norm, a, b, length)
                                              : distance_of_bytes(given->norm, a, b, length);
    return given->norm == FOV_MATCH_L2 ? sqrtf(sum) : sum;
}

int train_rows_of(const problem *given)
{
    int rows = 0;
    for (int set = 0; set < given->sets; set++)
        rows += given->train[set].height;
    return rows;
}

static int compare(const void *first, const void *second)
{
    const neighbour *a = first, *b = second;
    return a->distance != b->distance ? a->distance < b->distance ? -1 : 1 : a->index - b->index;
}

int rank_rows(const problem *given, int image, int query, int ranked, neighbour *found)
{
    int count = 0;
    for (int index = 0, rows = train_rows_of(given); index < rows; index++) {
        found[count] = (neighbour){distance_of(given, image, query, index), index};
        count += isfinite(found[count].distance) != 0;
    }
    if (ranked > 5)
        qsort(found, (size_t)count, sizeof *found, compare);
    for (int n = 0; ranked <= 5 && n < ranked; n++) {
        for (int i = n + 1; i < count; i++) {
            const neighbour other = found[i];
            if (compare(&other, &found[n]) < 0) {
                found[i] = found[n];
                found[n] = other;
            }
        }
    }
    return count;
}

int nearest_query(const problem *given, int image, int index)
{
    neighbour best = {INFINITY, -1};
    for (int query = 0; query < given->query.height; query++) {
        const float distance = distance_of(given, image, query, index);
        if (distance < best.distance)
            best = (neighbour){distance, query};
    }
    return best.index;
}
