#include "core/streaming.h"

#include <stdatomic.h>

enum {
    LEAST_BYTES = 32 << 10,  // On a smaller result, the fence costs what streaming saves.
    LEAST_CACHE_BYTES = 8 << 20,
    SLOT_BITS = 10,
};

// Only a hint, so threads may lose each other's entries.
typedef struct last_write {
    _Atomic uint64_t address;
    _Atomic int64_t time;
} last_write;

static last_write last_writes[1 << SLOT_BITS];
static _Atomic int64_t traffic;  // The clock: bytes that all but the smallest calls have moved.

// Bytes moved since dst was last written, or INT64_MAX if that is not known.
static int64_t note_write(const fov_image *dst, int64_t bytes)
{
    const uint64_t address = fov_image_address(dst);
    last_write *slot = &last_writes[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)];
    const int64_t now = atomic_fetch_add(&traffic, bytes);
    const int64_t then = atomic_exchange(&slot->time, now + bytes);
    return atomic_exchange(&slot->address, address) == address ? now - then : INT64_MAX;
}

bool fov_streaming_pays(const fov_image *dst, int64_t bytes)
{
    if (bytes < LEAST_BYTES)
        return false;
    const int64_t cache = MAX_OF(fov_cpu_device()->cache_bytes, LEAST_CACHE_BYTES);
    const bool is_cold = note_write(dst, bytes) > cache;
    return bytes > cache / 4 * 3 || (is_cold && fov_image_bytes(dst) >= LEAST_BYTES);
}
