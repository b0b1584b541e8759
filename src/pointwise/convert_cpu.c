#include "pointwise/convert.h"

#include "core/runs.h"
#include "gpu/depth.h"
#include "simd/simd.h"

// Converts whole vectors. Both depths are constants wherever this is inlined.
INLINE void convert_vectors(fov_depth from, fov_depth to, const convert_job *job,
                            const uint8_t *src, uint8_t *dst, int64_t count)
{
    const vf alpha = vf_set((float)job->alpha), beta = vf_set((float)job->beta);
    for (int64_t i = 0; i < count; i += LANES) {
        const vf value = vf_load_as(from, src + i * depth_bytes(from));
        vf_store_as(to, dst + i * depth_bytes(to), vf_fma(value, alpha, beta));
    }
}

INLINE void convert_vectors_from(fov_depth from, const convert_job *job, const uint8_t *src,
                                 uint8_t *dst, int64_t count)
{
    WITH_VECTOR_DEPTH(job->dst->depth, to, convert_vectors(from, to, job, src, dst, count));
}

static void convert_in_f32(const convert_job *job, const uint8_t *src, uint8_t *dst, int64_t count)
{
    WITH_VECTOR_DEPTH(job->src->depth, from, convert_vectors_from(from, job, src, dst, count));
}

static void run_in_f32(void *context, uint8_t *const *starts, int64_t pixels)
{
    const convert_job *job = context;
    const int64_t count = pixels * job->src->channels, rest = count % LANES, whole = count - rest;
    convert_in_f32(job, starts[0], starts[1], whole);
    if (rest == 0)
        return;

    // The tail takes the same instructions as the body, in a copy, so its answers cannot differ.
    const int64_t src_size = depth_bytes(job->src->depth), dst_size = depth_bytes(job->dst->depth);
    _Alignas(vf) uint8_t in[sizeof(vf)] = {0}, out[sizeof(vf)];
    memcpy(in, starts[0] + whole * src_size, (size_t)(rest * src_size));
    convert_in_f32(job, in, out, LANES);
    memcpy(starts[1] + whole * dst_size, out, (size_t)(rest * dst_size));
}

// Work in f64 passes through a strip of doubles, in plain loops that the compiler vectorises.
enum {
    STRIP = 512
};

#define WIDEN(depth)                                                                               \
    case depth:                                                                                    \
        for (int64_t i = 0; i < count; i++)                                                        \
            strip[i] = fma(VALUE_OF(depth, ((const TYPE_OF(depth) *)src)[i]), alpha, beta);        \
        break;

#define NARROW(depth)                                                                              \
    case depth:                                                                                    \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((TYPE_OF(depth) *)dst)[i] = SATURATE(depth, double, strip[i]);                        \
        break;

static void convert_strip(const convert_job *job, const void *src, void *dst, int64_t count)
{
    const double alpha = job->alpha, beta = job->beta;
    double strip[STRIP];
    switch (job->src->depth) {
        EACH_DEPTH(WIDEN)
    default: return;
    }
    switch (job->dst->depth) {
        EACH_DEPTH(NARROW)
    }
}

static void run_in_f64(void *context, uint8_t *const *starts, int64_t pixels)
{
    const convert_job *job = context;
    const int64_t count = pixels * job->src->channels;
    for (int64_t i = 0; i < count; i += STRIP)
        convert_strip(job, starts[0] + i * depth_bytes(job->src->depth),
                      starts[1] + i * depth_bytes(job->dst->depth), MIN_OF(STRIP, count - i));
}

void ISA_SYMBOL(fov_convert_cpu)(const convert_job *job)
{
    fov_parallel_runs(VIEWS(job->src, job->dst), job->in_f64 ? run_in_f64 : run_in_f32,
                      (void *)job);
}
