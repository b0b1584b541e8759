// Between interleaved pixels and planes, a vi for each channel. Pixels have 1 to 4 channels of
// `size` 1, 2 or 4 bytes, and a plane holds sizeof(vi) / size elements in order. Pass constants for
// both, and only a few shuffles remain. Exactly channels * sizeof(vi) bytes are read or written.
//
//   vi_load_channels(from, channels, size, planes)
//   vi_store_channels(to, channels, size, planes)
//   vi_split_channels(packed, channels, size, planes)  the same from vectors in memory's order
//   vi_merge_channels(planes, channels, size, packed)  and to them, as vi_stream needs
//
// For arithmetic on narrow elements:
//
//   vi_widen(plane, size, part)  elements from part * LANES on, unsigned, one to a lane; those of
//                                2 bytes come in an order that only vi_narrow knows
//   vi_narrow(parts, size)       the reverse for 4 / size vectors, saturating to unsigned
//   vi_load_24(from)             3 * LANES bytes, three to a lane: the reverse of vi_store_24
#ifndef FOV_SIMD_CHANNELS_H
#define FOV_SIMD_CHANNELS_H

#include "simd/bytes.h"

#define FOR_PLANES(c, count) _Pragma("GCC unroll 4") for (int c = 0; c < (count); c++)

#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)
#include "simd/channels_x86.h"
#else
#include "simd/channels_narrow.h"
#endif

#endif
