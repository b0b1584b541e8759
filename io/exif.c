#include "io/exif.h"

#include <libavutil/intreadwrite.h>

#include <stdbool.h>
#include <string.h>

enum {
    PNG_HEADER = 8,
    WEBP_HEADER = 12,
    CHUNK_HEADER = 8,
    PNG_CHECKSUM = 4,
    TIFF_ENTRY = 12,
    TIFF_ORIENTATION = 274,
};

typedef struct span {
    const uint8_t *bytes;
    uint64_t size;
} span;

// 0 past the end.
static uint32_t number_at(span tiff, uint64_t offset, int size)
{
    uint32_t number = 0;
    for (int i = 0; i < size && offset + (uint64_t)size <= tiff.size; i++)
        number = number << 8 | tiff.bytes[offset + (tiff.bytes[0] == 'M' ? i : size - 1 - i)];
    return number;
}

static int tiff_orientation(span tiff)
{
    const uint64_t directory = number_at(tiff, 4, 4), entries = number_at(tiff, directory, 2);
    for (uint64_t i = 0; i < entries; i++) {
        const uint64_t entry = directory + 2 + i * TIFF_ENTRY;
        const uint32_t value = number_at(tiff, entry + 8, 2);
        if (number_at(tiff, entry, 2) == TIFF_ORIENTATION && value <= 8)
            return (int)value;
    }
    return 0;
}

static span exif_chunk(span file, bool is_png)
{
    for (uint64_t at = is_png ? PNG_HEADER : WEBP_HEADER; at + CHUNK_HEADER <= file.size;) {
        const uint8_t *header = file.bytes + at;
        const span chunk = {header + CHUNK_HEADER, is_png ? AV_RB32(header) : AV_RL32(header + 4)};
        at += CHUNK_HEADER + chunk.size;
        if (at <= file.size &&
            !(is_png ? memcmp(header + 4, "eXIf", 4) : memcmp(header, "EXIF", 4)))
            return chunk;
        at += is_png ? PNG_CHECKSUM : chunk.size % 2;
    }
    return (span){0};
}

int io_exif_orientation(enum AVCodecID codec, const AVPacket *packet)
{
    const span file = {packet->data, (uint64_t)packet->size};
    if (codec == AV_CODEC_ID_PNG || codec == AV_CODEC_ID_WEBP)
        return tiff_orientation(exif_chunk(file, codec == AV_CODEC_ID_PNG));
    return codec == AV_CODEC_ID_TIFF ? tiff_orientation(file) : 0;
}
