// The search for an orientation in PNG, WebP and TIFF files.
#include "io/exif.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const enum AVCodecID codecs[] = {AV_CODEC_ID_PNG, AV_CODEC_ID_WEBP, AV_CODEC_ID_TIFF};
    const AVPacket packet = {.data = (uint8_t *)bytes, .size = (int)size};
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++) {
        const int orientation = io_exif_orientation(codecs[i], &packet);
        REQUIRE(orientation >= 0 && orientation <= 8);
    }
    return 0;
}
