// Polynomials for elementary.h: Chebyshev interpolants, each as short as its precision allows.
//
//   exp_series(r)    (exp(r) - 1 - r) / r^2          for |r| up to ln(2) / 2
//   log_series(z)    (2 atanh(s) / s - 2) / z        with z = s^2, and |s| up to 3 - 2 sqrt(2)
//   atan_series(z)   atan(t) / t, in turns           with z = t^2, and |t| up to tan(pi / 8)
//   sin_series(z)    (sin(r) / r - 1) / z            with z = r^2, and |r| up to pi / 4
//   cos_series(z)    (cos(r) - 1) / z                the same
#ifndef FOV_POINTWISE_SERIES_H
#define FOV_POINTWISE_SERIES_H

#include "gpu/dialect.h"

DEVICE float exp_series_f32(float z)
{
    float sum = fmaf(z, 0.0013926268F, 0.008363247F);
    sum = fmaf(z, sum, 0.041666552F);
    sum = fmaf(z, sum, 0.16666576F);
    return fmaf(z, sum, 0.5F);
}

DEVICE float log_series_f32(float z)
{
    float sum = fmaf(z, 0.29582158F, 0.39988732F);
    return fmaf(z, sum, 0.66666687F);
}

DEVICE float atan_series_f32(float z)
{
    float sum = fmaf(z, 0.012694034F, -0.022040367F);
    sum = fmaf(z, sum, 0.031789724F);
    sum = fmaf(z, sum, -0.053050775F);
    return fmaf(z, sum, 0.15915494F);
}

DEVICE float sin_series_f32(float z)
{
    float sum = fmaf(z, -0.0001958783F, 0.008332748F);
    return fmaf(z, sum, -0.16666664F);
}

DEVICE float cos_series_f32(float z)
{
    float sum = fmaf(z, 2.4463707e-05F, -0.0013887589F);
    sum = fmaf(z, sum, 0.04166665F);
    return fmaf(z, sum, -0.5F);
}

#if HAS_F64

DEVICE double exp_series_f64(double z)
{
    double sum = fma(z, 2.5100494788905042e-08, 2.76202305675069e-07);
    sum = fma(z, sum, 2.7557268229963227e-06);
    sum = fma(z, sum, 2.4801520996825697e-05);
    sum = fma(z, sum, 0.00019841269863201828);
    sum = fma(z, sum, 0.0013888888917406447);
    sum = fma(z, sum, 0.008333333333330032);
    sum = fma(z, sum, 0.04166666666662374);
    sum = fma(z, sum, 0.16666666666666669);
    return fma(z, sum, 0.5000000000000001);
}

DEVICE double log_series_f64(double z)
{
    double sum = fma(z, 0.14619343453512615, 0.15331487235865734);
    sum = fma(z, sum, 0.18182896183483085);
    sum = fma(z, sum, 0.2222221103781659);
    sum = fma(z, sum, 0.28571428626570206);
    sum = fma(z, sum, 0.3999999999989819);
    return fma(z, sum, 0.666666666666667);
}

DEVICE double atan_series_f64(double z)
{
    double sum = fma(z, 0.0033633912227912072, -0.006919806948245144);
    sum = fma(z, sum, 0.009053173672859339);
    sum = fma(z, sum, -0.010568238498098204);
    sum = fma(z, sum, 0.01223893857414072);
    sum = fma(z, sum, -0.014468414533727986);
    sum = fma(z, sum, 0.017683874710632007);
    sum = fma(z, sum, -0.022736420274813107);
    sum = fma(z, sum, 0.03183098861655455);
    sum = fma(z, sum, -0.05305164769729064);
    return fma(z, sum, 0.15915494309189532);
}

DEVICE double sin_series_f64(double z)
{
    double sum = fma(z, 1.5918095236696272e-10, -2.5051131372218632e-08);
    sum = fma(z, sum, 2.7557316100283695e-06);
    sum = fma(z, sum, -0.000198412698367542);
    sum = fma(z, sum, 0.008333333333330946);
    return fma(z, sum, -0.16666666666666666);
}

DEVICE double cos_series_f64(double z)
{
    double sum = fma(z, -1.1367973821512816e-11, 2.0875886316733245e-09);
    sum = fma(z, sum, -2.755731556368349e-07);
    sum = fma(z, sum, 2.4801587293685802e-05);
    sum = fma(z, sum, -0.0013888888888880764);
    sum = fma(z, sum, 0.04166666666666664);
    return fma(z, sum, -0.5);
}

#endif
#endif
