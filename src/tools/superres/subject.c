#include "tools/superres/subject.h"

// The first two are 0 for usual footage, and differ by about 1 between clips.
typedef struct subject {
    double smoothness;   // How soft its detail is as a whole.
    double unevenness;   // How much softer that is than its sharpest edges. A lens softens both.
    double noise_share;  // Of the differences between pixels.
} subject;

// In the measure of softness.sharpest_rise.
#define USUAL_RISE 0.43
#define USUAL_UNEVENNESS 0.12
#define SPREAD 0.1

#define MOST_NOISE_SHARE 0.9

static double clamp(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

// The constants below were fitted within this range.
static double score(double value, double usual)
{
    return rounded(clamp((value - usual) / SPREAD, -1.5, 2.5), 20);
}

// Noise adds as much to a step as to a rise, and would pass for fine detail. `excess` is the part
// by which the rises' mean square is above the steps'.
static double share_of_noise(double noise, double usual_step, double excess)
{
    const double measured = 2 * fmax(noise * noise - SOME_NOISE * SOME_NOISE, 0) / usual_step;
    // Where it drowns the picture, the motion follows it and hides up to half of its sigma.
    const double most = measured * clamp(30 * measured - 2, 1, 4);
    const double apparent = 1 - excess / (exp(2 * USUAL_RISE) - 1);
    return fmin(clamp(apparent, measured, most), MOST_NOISE_SHARE);
}

static subject judge_subject(softness blur, double noise)
{
    const double excess = fmax(blur.usual_rise / blur.usual_step - 1, 0);
    const double noise_share = share_of_noise(noise, blur.usual_step, excess);
    const double rise = log(1 + excess / (1 - noise_share)) / 2;
    return (subject){score(rise, USUAL_RISE), score(rise - blur.sharpest_rise, USUAL_UNEVENNESS),
                     rounded(noise_share, 100)};
}

// Fitted on twenty clips, each reduced in seventeen ways, with a loss against bicubic counted eight
// times as much as a gain. A still scene and a coarse result have less to gain and as much to lose.
restraint fov_subject_restraint(probe found, int scale)
{
    if (!(found.blur.usual_step > 0))
        return NO_RESTRAINT;
    const subject seen = judge_subject(found.blur, found.noise);
    const double smooth = seen.smoothness, uneven = seen.unevenness;
    const double still = found.stillness, coarse = (4 - scale) / 2.0;
    const double doublings = clamp(0.8 + 0.6 * smooth + 0.64 * uneven + 0.85 * still, -1, 2.6);
    // Where nothing is aliased, bicubic is right to the rounding and the motion's errors
    // are all that the neighbours could add.
    const double is_exact = clamp((smooth - 1.4) / 0.6, 0, 1);
    const double detail = clamp(0.965 + 0.075 * smooth - 0.147 * uneven - 0.1 * still, 0.5, 1);
    return (restraint){
        .width = fmin(1 - 0.08 * uneven - 0.04 * still - 0.033 * coarse, 1.05),
        .to_cubic = 0.58 + 0.27 * smooth + 0.21 * still + 0.25 * coarse,
        .prior = rounded(exp2(doublings + 5 * seen.noise_share), 100),
        // Misfit that is only noise must not cost a neighbour its weight.
        .tolerance = 1.25 - 0.25 * coarse + 0.3 * fmax(found.noise - 3, 0),
        // Bicubic keeps all of the noise.
        .detail = 1 - (1 - detail * (1 - 0.8 * is_exact)) * (1 - seen.noise_share),
    };
}
