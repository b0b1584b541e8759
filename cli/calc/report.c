#include "cli/calc/report.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// With no more digits than it takes to read the same number back.
static void print_number(FILE *file, double number)
{
    char text[32] = "nan";
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG && !isnan(number); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    fprintf(file, ",%s", text);
}

bool calc_report_add(io_text_file *report, const calc_function *reduction, int64_t frame_index,
                     const fov_image *numbers)
{
    const char *name = reduction->name;
    if (frame_index == 0 && numbers->channels == 1)
        fprintf(report->stream, "frame,%s\n", name);
    else if (frame_index == 0)
        fprintf(report->stream, "frame,%s_r,%s_g,%s_b\n", name, name, name);

    const double *pixels = fov_image_pixels(numbers);
    fprintf(report->stream, "%" PRId64, frame_index);
    for (int c = 0; c < numbers->channels; c++)
        print_number(report->stream, pixels[reduction->column * numbers->channels + c]);
    fputc('\n', report->stream);
    return io_text_file_flush(report);  // A pipe's reader sees each row at once.
}
