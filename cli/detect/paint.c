#include "cli/detect/paint.h"

#include <libavutil/common.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5,
    PIXELS_PER_PEN = 400,  // Of the image's shorter side.
};

static const uint8_t green[] = {0, 255, 0}, black[] = {0, 0, 0};

// Each octal digit is a row.
static const uint16_t digit_glyphs[] = {075557, 026227, 071747, 071717, 055711,
                                        074717, 074757, 071111, 075757, 075717};
static const uint16_t minus_glyph = 000700;

static void fill(const fov_image *image, int x, int y, int width, int height, const uint8_t *colour)
{
    const int right = FFMIN(x + width, image->width), bottom = FFMIN(y + height, image->height);
    for (int row = FFMAX(y, 0); row < bottom; row++) {
        uint8_t *pixels = (uint8_t *)fov_image_pixels(image) + row * image->row_stride;
        for (int column = FFMAX(x, 0); column < right; column++)
            memcpy(pixels + 3 * column, colour, 3);
    }
}

// Above the corner, or under it at the image's top.
static void paint_score(const fov_image *image, int x, int y, int pen, float score)
{
    char text[24];
    const int length = snprintf(text, sizeof text, "%ld", lroundf(score));
    const int height = (GLYPH_HEIGHT + 2) * pen, top = y < height ? y : y - height;
    fill(image, x, top, (length * (GLYPH_WIDTH + 1) + 1) * pen, height, green);
    for (int i = 0; i < length; i++) {
        const int glyph = text[i] == '-' ? minus_glyph : digit_glyphs[text[i] - '0'];
        for (int bit = 0; bit < GLYPH_WIDTH * GLYPH_HEIGHT; bit++)
            if (glyph >> bit & 1)
                fill(image, x + (i * (GLYPH_WIDTH + 1) + GLYPH_WIDTH - bit % GLYPH_WIDTH) * pen,
                     top + (GLYPH_HEIGHT - bit / GLYPH_WIDTH) * pen, pen, pen, black);
    }
}

void paint_detections(const fov_image *image, const fov_detections *found)
{
    const int pen = FFMAX(2, FFMIN(image->width, image->height) / PIXELS_PER_PEN);
    for (int64_t i = found->count; i--;) {  // The best goes on top.
        const fov_box box = found->items[i].box;
        const int x = av_clip((int)lroundf(box.x), 0, image->width);
        const int y = av_clip((int)lroundf(box.y), 0, image->height);
        const int width = av_clip((int)lroundf(box.x + box.width), 0, image->width) - x;
        const int height = av_clip((int)lroundf(box.y + box.height), 0, image->height) - y;
        fill(image, x, y, width, pen, green);
        fill(image, x, y + height - pen, width, pen, green);
        fill(image, x, y, pen, height, green);
        fill(image, x + width - pen, y, pen, height, green);
        paint_score(image, x, y, pen, found->items[i].score);
    }
}
