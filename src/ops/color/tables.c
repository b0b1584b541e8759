// Results agree with OpenCV's only if every entry does, so each step here rounds where its does.
#include "ops/color/tables.h"

#include "ops/color/recipe.h"

#include <pthread.h>
#include <stdalign.h>

const double fov_rgb_to_xyz[3][3] = {
    {0.412453, 0.357580, 0.180423}, {0.212671, 0.715160, 0.072169}, {0.019334, 0.119193, 0.950227}};
const double fov_xyz_to_rgb[3][3] = {{3.240479, -1.53715, -0.498535},
                                     {-0.969256, 1.875991, 0.041556},
                                     {0.055648, -0.204043, 1.057311}};
const double fov_white_xyz[3] = {0.950456, 1, 1.088754};

typedef int16_t grid[GRID_SIDE][GRID_SIDE][GRID_SIDE][3][8];

static alignas(64) uint16_t to_lab[2][TO_LAB_BYTES / 2];
static alignas(64) uint8_t levels[2][LIGHT_LEVELS];
static alignas(64) float splines[3][SEGMENTS][4];
static alignas(64) grid lab_grid, luv_grid;

static float srgb_decoded(float level)
{
    return (float)(level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
}

static float srgb_encoded(float light)
{
    return (float)(light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

// Turkowski's rational approximation (Apple Technical Report KT-32), cut short to a float.
static float cube_root(float value)
{
    int exponent;
    double x = frexpf(value, &exponent);
    for (; exponent % 3; exponent++)
        x /= 2;
    const double above =
        (((45.2548339756803022 * x + 192.279836835506105) * x + 119.165482428558163) * x +
         13.4325013908623987) *
            x +
        0.163616122658575424;
    const double below =
        (((14.8088409321913457 * x + 151.971405104443565) * x + 168.525441410156828) * x +
         33.9905941350215599) *
            x +
        1;
    return (float)ldexp(floor(above / below * 0x1p24), exponent / 3 - 24);
}

#define DIMMEST_CUBE (216 / 24389.0F)

static float cie_root(float light)
{
    return light < DIMMEST_CUBE ? fmaf(light, 841 / 108.0F, 16 / 116.0F) : cube_root(light);
}

static void build_byte_tables(void)
{
    for (int level = 0; level < 256; level++) {
        to_lab[0][level] = (uint16_t)rintf(LIGHT_MAX * srgb_decoded((float)level / 255));
        to_lab[1][level] = (uint16_t)(level * (LIGHT_MAX / 255));
    }
    for (int light = 0; light <= LIGHT_MAX; light++)
        to_lab[0][ROOTS_OFFSET / 2 + light] = to_lab[1][ROOTS_OFFSET / 2 + light] =
            (uint16_t)rintf((1 << ROOT_BITS) * cie_root(1.0F / LIGHT_MAX * (float)light));
    for (int light = 0; light < LIGHT_LEVELS; light++) {
        levels[0][light] = (uint8_t)rintf(255 * srgb_encoded((float)light / LIGHT_LEVELS));
        levels[1][light] = (uint8_t)(255 * light / LIGHT_LEVELS);
    }
}

// The natural cubic spline through the function's values, a step apart.
static void fit_spline(float (*function)(float), float step, float (*segments)[4])
{
    enum {
        VALUE,
        SLOPE,
        BEND,
        JERK,
        PIVOT = SLOPE
    };
    for (int i = 0; i < SEGMENTS; i++)
        segments[i][VALUE] = function(step * (float)i);
    const float last = function(step * SEGMENTS);

    for (int i = 1; i < SEGMENTS; i++) {
        const float *before = segments[i - 1],
                    next = i + 1 < SEGMENTS ? segments[i + 1][VALUE] : last;
        float *here = segments[i];
        here[PIVOT] = 1 / (4 - before[PIVOT]);
        here[BEND] = ((next - 2 * here[VALUE] + before[VALUE]) * 3 - before[BEND]) * here[PIVOT];
    }
    const float end[4] = {[VALUE] = last}, *after = end;
    for (int i = SEGMENTS - 1; i >= 0; after = segments[i--]) {
        float *here = segments[i];
        here[BEND] -= here[PIVOT] * after[BEND];
        here[SLOPE] = after[VALUE] - here[VALUE] - (after[BEND] + 2 * here[BEND]) / 3;
        here[JERK] = (after[BEND] - here[BEND]) / 3;
    }
}

static void build_splines(void)
{
    fit_spline(srgb_decoded, 1.0F / SEGMENTS, splines[SPLINE_DECODE]);
    fit_spline(srgb_encoded, 1.0F / SEGMENTS, splines[SPLINE_ENCODE]);
    fit_spline(cie_root, 1 / (SEGMENTS * 2 / 3.0F), splines[SPLINE_ROOT]);
}

static float light_along(int axis, double white, const float bgr[3])
{
    const double *row = fov_rgb_to_xyz[axis], scale = 1 / white;
    return bgr[0] * (float)(row[2] * scale) + bgr[1] * (float)(row[1] * scale) +
           bgr[2] * (float)(row[0] * scale);
}

static int16_t share_of(float value, float low, float span)
{
    return (int16_t)rintf((1 << CIE_BITS) * (value - low) / span);
}

static void lab_of(const float bgr[3], int16_t lab[3])
{
    const float luminance = light_along(1, 1, bgr), y = cie_root(luminance);
    const float x = cie_root(light_along(0, fov_white_xyz[0], bgr));
    const float z = cie_root(light_along(2, fov_white_xyz[2], bgr));
    lab[0] = share_of(luminance > DIMMEST_CUBE ? 116 * y - 16 : 24389 / 27.0F * luminance, 0, 100);
    lab[1] = share_of(500 * (x - y), -128, 256);
    lab[2] = share_of(200 * (y - z), -128, 256);
}

static void luv_of(const float bgr[3], int16_t luv[3])
{
    const float x = light_along(0, 1, bgr), y = light_along(1, 1, bgr), z = light_along(2, 1, bgr);
    const float lightness = cie_root(y) * 116 - 16,
                scale = 52 / fmaxf(x + 15 * y + 3 * z, 0x1p-23F);
    luv[0] = share_of(lightness, 0, 100);
    luv[1] = share_of(lightness * (x * scale - WHITE_U), -134, 354);
    luv[2] = share_of(lightness * (2.25F * y * scale - WHITE_V), -140, 262);
}

// A node is a corner of eight cells. Corners beyond the last node never have any weight.
static void build_grid(void (*answer)(const float bgr[3], int16_t node[3]), grid cells)
{
    float light[GRID_SIDE];
    for (int i = 0; i < GRID_SIDE; i++)
        light[i] = srgb_decoded((float)i / (GRID_SIDE - 1));
    for (int i = 0; i < GRID_SIDE * GRID_SIDE * GRID_SIDE; i++) {
        const int blue = i / GRID_SIDE / GRID_SIDE, green = i / GRID_SIDE % GRID_SIDE;
        const int red = i % GRID_SIDE;
        int16_t node[3];
        answer((const float[]){light[blue], light[green], light[red]}, node);
        for (int corner = 0; corner < 8; corner++) {
            const int b = blue - corner / 4, g = green - corner / 2 % 2, r = red - corner % 2;
            for (int c = 0; c < 3 && b >= 0 && g >= 0 && r >= 0; c++)
                cells[b][g][r][c][corner] = node[c];
        }
    }
}

static void build_lab_grid(void)
{
    build_grid(lab_of, lab_grid);
}

static void build_luv_grid(void)
{
    build_grid(luv_of, luv_grid);
}

static pthread_once_t once[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT,
                                PTHREAD_ONCE_INIT};

static const struct {
    const void *data;
    size_t bytes;
    pthread_once_t *once;
    void (*build)(void);
} tables[TABLE_COUNT] = {
    [TABLE_SRGB_TO_LAB] = {to_lab[0], TO_LAB_BYTES, &once[0], build_byte_tables},
    [TABLE_LINEAR_TO_LAB] = {to_lab[1], TO_LAB_BYTES, &once[0], build_byte_tables},
    [TABLE_SRGB_LEVELS] = {levels[0], LIGHT_LEVELS, &once[0], build_byte_tables},
    [TABLE_LINEAR_LEVELS] = {levels[1], LIGHT_LEVELS, &once[0], build_byte_tables},
    [TABLE_SPLINES] = {splines, sizeof splines, &once[1], build_splines},
    [TABLE_LAB_GRID] = {lab_grid, sizeof(grid), &once[2], build_lab_grid},
    [TABLE_LUV_GRID] = {luv_grid, sizeof(grid), &once[3], build_luv_grid},
};

const uint8_t *fov_color_table(color_table table)
{
    if (table != TABLE_NONE)
        pthread_once(tables[table].once, tables[table].build);
    return tables[table].data;
}

size_t fov_color_table_bytes(color_table table)
{
    return tables[table].bytes;
}
