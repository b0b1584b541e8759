// Writing rows in whole, aligned cache lines, wherever they start.
//
// A loop puts a strip at writer_room, where it may run a vector past the strip's end, and then
// calls writer_advance. Strips of about WRITER_STRIP bytes let the stores drain while the next is
// being made.
#ifndef FOV_SIMD_WRITER_H
#define FOV_SIMD_WRITER_H

#include "core/streaming.h"
#include "simd/simd.h"

enum {
    WRITER_STRIP = 1024,
    WRITER_SLACK = 4 * LINE_BYTES,  // What the buffer needs beyond the longest strip.
};

typedef struct line_writer {
    uint8_t *buffer;  // Aligned to a line.
    bool streams;
    // Strips gather until there are this many bytes, which the buffer needs too. It suits strips
    // that are short or of pieces: reading those back waits for all earlier stores, streamed ones
    // too.
    int gathers;
    uint8_t *to;  // Where the bytes that the buffer holds belong.
    int64_t held;
    bool is_direct;  // Of the strip that has begun.
} line_writer;

// For the next row of a source that is read in a way that the hardware does not foresee.
INLINE void prefetch_lines(const uint8_t *from, int64_t bytes)
{
    for (int64_t i = 0; i < bytes; i += LINE_BYTES)
        __builtin_prefetch(from + i, 0, 2);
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

// Copies as many whole lines as there are in that many bytes, and gives their bytes.
INLINE int64_t copy_lines(uint8_t *to, const uint8_t *from, int64_t bytes, bool streams)
{
    const int64_t whole = bytes & -LINE_BYTES;
    if (streams)
        for (int64_t i = 0; i < whole; i += LINE_BYTES)
            copy_line(to + i, from + i, true);
    else
        for (int64_t i = 0; i < whole; i += LINE_BYTES)
            copy_line(to + i, from + i, false);
    return whole;
}

// As memcpy, which takes a few KB by an instruction that is slow on AMD's CPUs unless aligned.
INLINE void copy_bytes(uint8_t *to, const uint8_t *from, int64_t bytes)
{
    if (bytes < LINE_BYTES) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    const int64_t head = LINE_BYTES - (int64_t)((uintptr_t)to % LINE_BYTES);
    copy_line(to, from, false);
    copy_lines(to + head, from + head, bytes - head, false);
    copy_line(to + bytes - LINE_BYTES, from + bytes - LINE_BYTES, false);
}

// Copies the whole lines past the caches, and the rest plainly.
static inline void stream_bytes(uint8_t *to, const uint8_t *from, int64_t bytes)
{
    const int64_t head = MIN_OF(bytes, bytes_to_line(to));
    if (head)
        memcpy(to, from, (size_t)head);
    const int64_t done = head + copy_lines(to + head, from + head, bytes - head, true);
    if (done < bytes)
        memcpy(to + done, from + done, (size_t)(bytes - done));
}

INLINE uint8_t *writer_room(const line_writer *writer)
{
    return writer->buffer + writer->held;
}

// Writes what is held, as far as the last whole line.
INLINE void writer_flush(line_writer *writer)
{
    uint8_t *const to = writer->to, *const buffer = writer->buffer;
    const int64_t held = writer->held;
    int64_t done = bytes_to_line(to);
    if (held < done + LINE_BYTES)
        return;
    if (done)
        memcpy(to, buffer, (size_t)done);
    done += copy_lines(to + done, buffer + done, held - done, writer->streams);
    copy_line(buffer, buffer + done, false);
    writer->to = to + done;
    writer->held = held - done;
}

INLINE void writer_advance(line_writer *writer, int64_t bytes)
{
    writer->held += bytes;
    if (writer->held >= writer->gathers)
        writer_flush(writer);
}

// Carries on at another address. NULL only empties the buffer.
INLINE void writer_seek(line_writer *writer, uint8_t *to)
{
    if (writer->held) {
        if (to == writer->to + writer->held)
            return;
        writer_flush(writer);
        memcpy(writer->to, writer->buffer, (size_t)writer->held);
    }
    writer->to = to;
    writer->held = 0;
}

// Packed rows run on into each other, so they have no ends to fetch.
INLINE void writer_seek_row(line_writer *writer, uint8_t *row, const fov_image *image)
{
    if (!fov_rows_are_packed(image))
        prefetch_later_ends(row, fov_row_bytes(image), image->row_stride);
    writer_seek(writer, row);
}

// These two stand for writer_room and writer_advance. Without streaming, a strip goes straight to
// its place if it is safe: if later strips will cover all that it overruns.
INLINE uint8_t *writer_begin(line_writer *writer, bool is_safe)
{
    writer->is_direct = is_safe && !writer->streams;
    if (!writer->is_direct)
        return writer_room(writer);
    if (writer->held)
        memcpy(writer->to, writer->buffer, (size_t)writer->held);
    writer->to += writer->held;
    writer->held = 0;
    return writer->to;
}

INLINE void writer_end(line_writer *writer, int64_t bytes)
{
    if (writer->is_direct)
        writer->to += bytes;
    else
        writer_advance(writer, bytes);
}

// Writes bytes that are ready elsewhere. At most their ends go through the buffer.
INLINE void writer_copy(line_writer *writer, const uint8_t *from, int64_t bytes)
{
    if (!writer->streams && bytes <= WRITER_STRIP) {
        memcpy(writer_begin(writer, true), from, (size_t)bytes);
        writer_end(writer, bytes);
        return;
    }
    int64_t done = 0;
    if (bytes >= 2 * LINE_BYTES) {
        done = LINE_BYTES + bytes_to_line(writer->to + writer->held);
        copy_lines(writer_room(writer), from, 2 * LINE_BYTES, false);
        writer->held += done;
        writer_flush(writer);
        const int64_t direct = copy_lines(writer->to, from + done, bytes - done, writer->streams);
        writer->to += direct;
        done += direct;
    }
    memcpy(writer_room(writer), from + done, (size_t)(bytes - done));
    writer_advance(writer, bytes - done);
}

// After this, other threads see all that was written.
INLINE void writer_finish(line_writer *writer)
{
    writer_seek(writer, NULL);
    if (writer->streams)
        vi_stream_fence();
}

#endif
