#include "cli/calc/report.h"

#include "io/failure.h"
#include "io/path.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool cannot_write(const calc_report *report)
{
    return FAIL("%s: cannot write: %s", report->name, strerror(errno));
}

bool calc_report_open(const char *path, bool replace, calc_report *report)
{
    if (!path || io_path_is_pipe(path)) {
        *report = (calc_report){"standard output", .file = stdout};
        return true;
    }
    report->name = path;
    TRY(io_staging_open(path, replace, &report->staging));
    report->file = fopen(io_staging_path(report->staging), "w");
    return report->file || cannot_write(report);
}

void calc_report_close(calc_report *report)
{
    if (report->staging && report->file)
        fclose(report->file);
    report->file = NULL;
    io_staging_close(&report->staging);
}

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

bool calc_report_add(calc_report *report, const calc_function *reduction, int64_t frame_index,
                     const fov_image *numbers)
{
    const char *name = reduction->name;
    if (frame_index == 0 && numbers->channels == 1)
        fprintf(report->file, "frame,%s\n", name);
    else if (frame_index == 0)
        fprintf(report->file, "frame,%s_r,%s_g,%s_b\n", name, name, name);

    const double *pixels = fov_image_pixels(numbers);
    fprintf(report->file, "%" PRId64, frame_index);
    for (int c = 0; c < numbers->channels; c++)
        print_number(report->file, pixels[reduction->column * numbers->channels + c]);
    fputc('\n', report->file);
    return !fflush(report->file) || cannot_write(report);  // A pipe's reader sees each row at once.
}

bool calc_report_publish(calc_report *report)
{
    if (!report->staging)
        return true;
    const bool closed = !fclose(report->file);
    report->file = NULL;
    return (closed || cannot_write(report)) && io_staging_publish(report->staging);
}
