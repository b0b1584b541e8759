// Writing rows in whole, aligned cache lines, wherever they start.
//
// A loop puts a strip at writer_room, where it may run a vector past the strip's end, and then
// calls writer_advance. Strips of about WRITER_STRIP bytes let the stores drain while the next is
// being made.
#ifndef FOV_SIMD_WRITER_H
#define FOV_SIMD_WRITER_H

#include "simd/simd.h"

enum {
    LINE_BYTES = 64,
    WRITER_STRIP = 1024,
    WRITER_SLACK = 4 * LINE_BYTES,  // What the buffer needs beyond the longest strip.
};

typedef struct line_writer {
    uint8_t *buffer;  // Aligned to a line.
    bool streams;
    uint8_t *to;  // Where the bytes that the buffer holds belong.
    int64_t held;
} line_writer;

// Whether work on this many bytes would only flush the cache, and had better write past it.
static inline bool should_stream(int64_t bytes)
{
    return bytes > MAX_OF(fov_cpu_device()->cache_bytes, 8 << 20) / 4 * 3;
}

// `to` is aligned if it streams.
INLINE void copy_line(uint8_t *to, const uint8_t *from, bool streams)
{
    for (size_t i = 0; i < LINE_BYTES; i += sizeof(vi)) {
        vi value;
        memcpy(&value, from + i, sizeof value);
        if (streams)
            vi_stream((int32_t *)(to + i), value);
        else
            memcpy(to + i, &value, sizeof value);
    }
}

INLINE int64_t bytes_to_line(const uint8_t *address)
{
    return (int64_t)(-(uintptr_t)address % LINE_BYTES);
}

INLINE uint8_t *writer_room(const line_writer *writer)
{
    return writer->buffer + writer->held;
}

INLINE void writer_advance(line_writer *writer, int64_t bytes)
{
    uint8_t *const to = writer->to, *const buffer = writer->buffer;
    const int64_t held = writer->held + bytes;
    int64_t done = bytes_to_line(to);
    writer->held = held;
    if (held < done + LINE_BYTES)
        return;
    if (done)
        memcpy(to, buffer, (size_t)done);
    if (writer->streams)
        for (; done + LINE_BYTES <= held; done += LINE_BYTES)
            copy_line(to + done, buffer + done, true);
    else
        for (; done + LINE_BYTES <= held; done += LINE_BYTES)
            copy_line(to + done, buffer + done, false);
    copy_line(buffer, buffer + done, false);
    writer->to = to + done;
    writer->held = held - done;
}

// Carries on at another address. NULL only empties the buffer.
INLINE void writer_seek(line_writer *writer, uint8_t *to)
{
    if (writer->held) {
        if (to == writer->to + writer->held)
            return;
        memcpy(writer->to, writer->buffer, (size_t)writer->held);
    }
    writer->to = to;
    writer->held = 0;
}

// After this, other threads see all that was written.
INLINE void writer_finish(line_writer *writer)
{
    writer_seek(writer, NULL);
    if (writer->streams)
        vi_stream_fence();
}

#endif
