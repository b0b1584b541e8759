#include "core/streaming.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    LEAST_BYTES = 32 << 10,  // On a smaller result, the fence costs what streaming saves.
    LEAST_CACHE_BYTES = 8 << 20,
    SET_BITS = 8,
    WAYS = 4,  // With one, two buffers in use could keep each other out, and both seem cold.
};

// Only a hint, so threads may lose each other's entries.
typedef struct last_write {
    _Atomic uint64_t address;
    _Atomic int64_t time;
} last_write;

static alignas(LINE_BYTES) last_write last_writes[1 << SET_BITS][WAYS];
static _Atomic int64_t traffic;  // The clock: bytes that all but the smallest calls have moved.

// The address's own, or else the oldest of its set.
static last_write *slot_for(uint64_t address)
{
    last_write *set = last_writes[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SET_BITS)];
    last_write *oldest = set;
    for (last_write *slot = set; slot < set + WAYS; slot++) {
        if (slot->address == address)
            return slot;
        if (slot->time < oldest->time)
            oldest = slot;
    }
    return oldest;
}

// Bytes moved since dst was last written, or INT64_MAX if that is not known.
static int64_t note_write(const fov_image *dst, int64_t bytes)
{
    const uint64_t address = fov_image_address(dst);
    last_write *slot = slot_for(address);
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
