#include "pointwise/typing.h"

#include "gpu/depth.h"

typedef struct range {
    double low, high;
} range;

static const range ranges[] = {
    [FOV_U8] = {0, UINT8_MAX},          [FOV_S8] = {INT8_MIN, INT8_MAX},
    [FOV_U16] = {0, UINT16_MAX},        [FOV_S16] = {INT16_MIN, INT16_MAX},
    [FOV_S32] = {INT32_MIN, INT32_MAX},
};

// Beside a 16-bit element this is as good as infinite, and cannot overflow an s32.
#define FAR 0x1p30

// The narrowest integer depth that holds the range, or else f64.
static fov_depth depth_holding(range needed)
{
    for (fov_depth depth = FOV_U8; depth <= FOV_S32; depth++)
        if (ranges[depth].low <= needed.low && needed.high <= ranges[depth].high)
            return depth;
    return FOV_F64;
}

static fov_depth common_depth(fov_depth a, fov_depth b)
{
    if (a == FOV_F64 || b == FOV_F64)
        return FOV_F64;
    if (fov_depth_is_float(a) || fov_depth_is_float(b))
        return FOV_F32;
    return a == b ? a
                  : depth_holding((range){MIN_OF(ranges[a].low, ranges[b].low),
                                          MAX_OF(ranges[a].high, ranges[b].high)});
}

static double whole_constant(operation_rule rule, int position, double value)
{
    if (rule == RULE_FLOOR_B || rule == RULE_CEIL_B)
        return (rule == RULE_FLOOR_B) == (position == 1) ? floor(value) : ceil(value);
    if (rule == RULE_EQUALITY && value != floor(value))
        return INFINITY;
    return rint(value);
}

// Widens an integer depth until it holds the constants too.
static fov_depth hold_constants(const operation_row *row, fov_value *images, fov_depth depth)
{
    const bool is_test = row->work == WORK_TEST;
    // Arithmetic on s32 takes a saturated constant, as in OpenCV. A comparison takes it as it is.
    const range limit = depth != FOV_S32 ? (range){-FAR, FAR}
                        : is_test        ? (range){-INFINITY, INFINITY}
                                         : ranges[FOV_S32];
    range needed = ranges[depth];
    bool compares_with_nan = false;
    for (int i = 0; i < row->face.image_count; i++) {
        for (int c = 0; images[i].id == 0 && c < images[i].channels; c++) {
            double *value = &images[i].numbers[c];
            if (isnan(*value)) {
                compares_with_nan = is_test;
                continue;
            }
            *value = fmin(fmax(whole_constant(row->rule, i, *value), limit.low), limit.high);
            needed = (range){MIN_OF(needed.low, *value), MAX_OF(needed.high, *value)};
        }
    }
    if (compares_with_nan)
        return depth == FOV_S32 ? FOV_F64 : FOV_F32;
    return depth_holding(needed);
}

static fov_depth exact_depth(const operation_row *row, fov_value *images, double *numbers,
                             fov_depth result)
{
    fov_depth depth = result;
    bool any = row->work != WORK_TEST;  // A test's result says nothing of its operands.
    for (int i = 0; i < row->face.image_count; i++) {
        if (images[i].id != 0) {
            depth = common_depth(any ? depth : images[i].depth, images[i].depth);
            any = true;
        }
    }
    depth = any ? common_depth(depth, depth) : FOV_F64;
    if (fov_depth_is_float(depth))
        return depth;
    if (row->rule == RULE_LEVEL) {
        numbers[0] = isnan(numbers[0]) ? INFINITY : floor(numbers[0]);
        if (depth == FOV_S32 && numbers[0] < INT32_MIN)
            return FOV_F64;
    }
    return hold_constants(row, images, depth);
}

// Loops for narrow depths convert as they go, which saves passes but changes no result.
static fov_depth real_depth(const operation_row *row, const fov_value *images, fov_depth result)
{
    bool all_alike = row->work == WORK_REAL && result != FOV_F16;
    bool needs_f64 = result == FOV_S32 || result == FOV_F64;
    for (int i = 0; i < row->face.image_count; i++) {
        all_alike &= images[i].id != 0 && images[i].depth == result;
        needs_f64 |=
            images[i].id != 0 && (images[i].depth == FOV_S32 || images[i].depth == FOV_F64);
    }
    return all_alike ? result : needs_f64 ? FOV_F64 : FOV_F32;
}

fov_depth fov_work_depth(const operation_row *row, fov_value *images, double *numbers,
                         fov_depth result)
{
    if (row->rule == RULE_CONVERT) {
        const fov_depth from = images[0].id ? images[0].depth : result;
        const bool both_s32 = from == FOV_S32 && result == FOV_S32;
        return from == FOV_F64 || result == FOV_F64 || both_s32 ? FOV_F64 : FOV_F32;
    }
    switch (row->work) {
    case WORK_EXACT:
    case WORK_TEST: return exact_depth(row, images, numbers, result);
    case WORK_REAL:
    case WORK_FLOAT: return real_depth(row, images, result);
    default: return result;
    }
}

step_number fov_element_from(double value, fov_depth depth)
{
    step_number number = {0};
    if (depth <= FOV_S32)
        number.integer =
            round_double(value, (int32_t)ranges[depth].low, (int32_t)ranges[depth].high);
    else if (depth == FOV_F64)
        number.real = value;
    else if (depth == FOV_F32)
        number.single = (float)value;
    else
        number.integer = half_from_float((float)value);
    return number;
}

step_number fov_number_from(double value, const operation_row *row, fov_depth depth)
{
    if (fov_depth_is_float(depth))
        return fov_element_from(value, depth);
    if (row->work == WORK_REAL)
        return fov_element_from(value, depth == FOV_S32 ? FOV_F64 : FOV_F32);
    return fov_element_from(value, depth_bytes(depth) == 1 ? FOV_S16 : FOV_S32);
}
