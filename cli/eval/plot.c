#include "cli/eval/plot.h"

#include "io/failure.h"
#include "io/table/name.h"

#include <math.h>
#include <stdlib.h>

#define CURVE_COLOUR "#1f5fbf"

// In pixels.
enum {
    WIDTH = 720,
    HEIGHT = 520,
    LEFT = 72,
    RIGHT = WIDTH - 32,
    TOP = 72,
    BOTTOM = HEIGHT - 64,
};

// Across go false positives per image from 10^-3 to 10, and down go miss rates from 1 to 0.01.
static double x_of(double false_per_image)
{
    return LEFT + (RIGHT - LEFT) * (log10(fmin(fmax(false_per_image, 1e-3), 10)) + 3) / 4;
}

static double y_of(double miss_rate)
{
    return TOP - (BOTTOM - TOP) * log10(fmax(miss_rate, 0.01)) / 2;
}

static void write_axes(FILE *stream)
{
    fprintf(stream, "<path d=\"M%g %dH%gV%dH%gZ\" fill=\"#f0f4fa\"/>\n", x_of(0.01), TOP, x_of(1),
            BOTTOM, x_of(0.01));
    for (int power = -3; power <= 1; power++) {
        const double value = pow(10, power), x = x_of(value);
        fprintf(stream, "<path d=\"M%g %dV%d\" stroke=\"#ccc\"/>\n", x, TOP, BOTTOM);
        fprintf(stream, "<text x=\"%g\" y=\"%d\" text-anchor=\"middle\">%g</text>\n", x,
                BOTTOM + 20, value);
    }
    const int percents[] = {1, 2, 3, 5, 10, 20, 30, 50, 70, 100};
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++) {
        const double y = y_of(percents[i] / 100.0);
        fprintf(stream, "<path d=\"M%d %.1fH%d\" stroke=\"#ccc\"/>\n", LEFT, y, RIGHT);
        fprintf(stream, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%d%%</text>\n", LEFT - 8,
                y + 4, percents[i]);
    }
    fprintf(stream, "<g text-anchor=\"middle\">\n");
    fprintf(stream, "<text x=\"%d\" y=\"%d\">false positives per image</text>\n",
            (LEFT + RIGHT) / 2, BOTTOM + 46);
    fprintf(stream, "<text transform=\"translate(22 %d) rotate(-90)\">miss rate</text>\n</g>\n",
            (TOP + BOTTOM) / 2);
}

// A staircase: a miss rate holds until more false positives are allowed. Steps of under a tenth of
// a pixel are joined, which bounds the file's size.
static void write_curve(FILE *stream, const eval_curve *curve)
{
    fputs("<polyline fill=\"none\" stroke=\"" CURVE_COLOUR "\" stroke-width=\"2\" points=\"",
          stream);
    double y = TOP;
    bool started = false;
    for (size_t i = 0; i < curve->count; i++) {
        const eval_point *point = &curve->points[i];
        const double x = x_of(point->false_per_image);
        if (point->false_per_image > 10)
            break;
        if (i + 1 < curve->count && point[1].false_per_image <= 10 &&
            lround(10 * x_of(point[1].false_per_image)) == lround(10 * x))
            continue;
        if (started && y_of(point->miss_rate) == y)
            continue;
        if (started)
            fprintf(stream, "%.1f,%.1f ", x, y);
        y = y_of(point->miss_rate);
        fprintf(stream, "%.1f,%.1f ", x, y);
        started = true;
    }
    fprintf(stream, "%d,%.1f\"/>\n", RIGHT, y);
    for (const eval_point *at = curve->references; at < curve->references + EVAL_REFERENCES; at++)
        fprintf(stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"" CURVE_COLOUR "\"/>\n",
                x_of(at->false_per_image), y_of(at->miss_rate));
}

bool eval_write_plot(FILE *stream, const eval_curve *curve, const char *name)
{
    char *text = io_name_as_text(name);
    TRY(text);
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    fprintf(stream,
            "<text x=\"%d\" y=\"30\" font-size=\"18\">Log-average miss rate %.2f%%</text>\n", LEFT,
            100 * curve->log_average);
    fprintf(stream, "<text x=\"%d\" y=\"52\">", LEFT);
    io_write_xml_text(stream, text);
    fprintf(stream, ": %zu images, %zu objects. The nine dots are averaged.</text>\n",
            curve->images, curve->objects);
    free(text);
    write_axes(stream);
    write_curve(stream, curve);
    fputs("</svg>\n", stream);
    return true;
}
