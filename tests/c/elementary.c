// exp, log and the rest against the C library's long double functions.
#include "harness/harness.h"

#include <float.h>
#include <math.h>

#define REAL_DEPTHS (DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F64))
#define TWO_PI 6.283185307179586476925L

enum {
    COUNT = 3000
};

static double epsilon(const test_case *t)
{
    return t->depth == FOV_F32 ? FLT_EPSILON : DBL_EPSILON;
}

// Special values, then sizes from `least` to `most` binary digits before the point, of either sign.
static fov_image samples(test_case *t, double least, double most)
{
    const double specials[] = {0,   -0.0,  1,    -1,    INFINITY, -INFINITY,
                               NAN, 3e-21, 4e20, 1e-40, 1e-310,   FLT_MAX};
    const fov_image row = host_image((shape){COUNT, 1, 1, 1}, t->depth);
    for (int i = 0; i < COUNT; i++) {
        const double special = specials[random_int(t, 0, COUNT_OF(specials) - 1)];
        const double size = exp2(random_real(t, least, most));
        set_element(&row, i, i < 600 ? special : random_int(t, 0, 1) ? size : -size);
    }
    return row;
}

static fov_image of_any_size(test_case *t)
{
    const double digits = t->round % 2 ? 2 : t->depth == FOV_F32 ? 150 : 1075;
    return samples(t, -digits, digits);
}

static fov_image apply(test_case *t, const char *name, const fov_image *a, const fov_image *b,
                       double number)
{
    const fov_image x = roi_of(t, a), y = roi_of(t, b), dst = guarded_roi(t, shape_of(a), t->depth);
    REQUIRE_OK(fov_apply(t->queue, fov_operation_find(name), (const fov_image *[]){&x, &y}, &number,
                         &dst, NULL));
    expect_same_everywhere(t, &dst);
    return fetch(t, &dst);
}

static void expect_near(test_case *t, const fov_image *results, int i, long double truth,
                        long double allowed)
{
    const double got = get_element(results, i),
                 nearest = t->depth == FOV_F32 ? (float)truth : (double)truth;
    const double least = t->depth == FOV_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const bool near = isnan(nearest) ? isnan(got)
                                     : got == nearest || (isfinite(nearest) &&
                                                          fabsl(got - truth) <= allowed + least);
    EXPECT(t, near, "element %d is %.17g, not %.17g", i, got, nearest);
}

TEST_ROUNDS(exp_log_and_sqrt_are_within_two_units, REAL_DEPTHS, 2)
{
    const fov_image exponents = samples(t, -8, t->depth == FOV_F32 ? 7 : 10),
                    sizes = of_any_size(t);
    const fov_image exps = apply(t, "exp", &exponents, &exponents, 0);
    const fov_image logs = apply(t, "log", &sizes, &sizes, 0),
                    roots = apply(t, "sqrt", &sizes, &sizes, 0);
    for (int i = 0; i < COUNT; i++) {
        const long double power = expl(get_element(&exponents, i)), size = get_element(&sizes, i);
        expect_near(t, &exps, i, power, epsilon(t) * power);
        expect_near(t, &logs, i, logl(size), epsilon(t) * fabsl(logl(size)));
        expect_near(t, &roots, i, sqrtl(size), epsilon(t) / 2 * sqrtl(size));
    }
}

TEST_ROUNDS(pow_follows_c, REAL_DEPTHS, 8)
{
    const double powers[] = {2.25, -0.75, 65, -66, 3, -2, 0, 1};
    const double power = powers[t->round], subnormal = t->depth == FOV_F32 ? FLT_MIN : DBL_MIN;
    const fov_image bases = samples(t, -1.9, 1.9), results = apply(t, "pow", &bases, &bases, power);
    for (int i = 0; i < COUNT; i++) {
        const long double base = get_element(&bases, i), truth = powl(base, power);
        const long double relative = 2 * epsilon(t) * (1 + fabsl(power * logl(fabsl(base))));
        expect_near(t, &results, i, truth,
                    fmaxl(relative * fabsl(truth), power == -2 ? subnormal : 0));
    }
}

TEST_ROUNDS(magnitude_and_phase_hold_at_any_size, REAL_DEPTHS, 2)
{
    const fov_image xs = of_any_size(t), ys = of_any_size(t);
    const fov_image lengths = apply(t, "magnitude", &xs, &ys, 0),
                    angles = apply(t, "phase", &xs, &ys, 360);
    for (int i = 0; i < COUNT; i++) {
        // Adding 0 drops the sign of -0, which phase ignores.
        const long double x = get_element(&xs, i) + 0.0, y = get_element(&ys, i) + 0.0;
        expect_near(t, &lengths, i, sqrtl(x * x + y * y), epsilon(t) * hypotl(x, y));

        const double got = get_element(&angles, i);
        const long double angle = atan2l(y, x) / TWO_PI * 360;
        EXPECT(t, !(got < 0 || got >= 360), "element %d is %g", i, got);
        expect_near(t, &angles, i, got - angle > 180 ? angle + 360 : angle, 360 * epsilon(t));
    }
}

TEST_ROUNDS(polar_coordinates_are_as_exact_as_their_angle, REAL_DEPTHS, 2)
{
    const long double turn = t->round ? 360 : TWO_PI;
    const fov_image angles = samples(t, -6, 12), lengths = host_image(shape_of(&angles), t->depth);
    for (int i = 0; i < COUNT; i++)
        set_element(&lengths, i, 2);
    const fov_image xs = apply(t, "polar_x", &lengths, &angles, (double)turn),
                    ys = apply(t, "polar_y", &lengths, &angles, (double)turn);
    for (int i = 0; i < COUNT; i++) {
        const long double angle = get_element(&angles, i) * (TWO_PI / turn);
        const long double allowed = fminl(4, 2 * epsilon(t) * (1 + fabsl(angle) / 2));
        expect_near(t, &xs, i, 2 * cosl(angle), allowed);
        expect_near(t, &ys, i, 2 * sinl(angle), allowed);
    }
}
