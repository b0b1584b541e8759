#include "cli/detect/report.h"

#include "io/table/name.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    FIELDS = 5
};

static const char *const field_names[FIELDS] = {"x", "y", "width", "height", "score"};

// With the fewest digits that give the same float. A score must also be the same as a double, or a
// threshold copied from it could miss its own box.
static void write_field(FILE *stream, const fov_detection *item, int field)
{
    const fov_box *box = &item->box;
    const float value = (float[]){box->x, box->y, box->width, box->height, item->score}[field];
    const bool is_score = field == FIELDS - 1;
    char text[32];
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        const double read = strtod(text, NULL);
        if (is_score ? read == value : (float)read == value)
            break;
    }
    fputs(text, stream);
}

static void add_csv(const detect_report *report, const frame_result *result)
{
    FILE *stream = report->file.stream;
    if (!report->has_header)
        fprintf(stream, "image,x,y,width,height,score%s\n", report->with_frames ? ",frame" : "");
    for (int64_t i = 0; i < result->found->count; i++) {
        io_write_csv_name(stream, result->name);
        for (int field = 0; field < FIELDS; field++) {
            fputc(',', stream);
            write_field(stream, &result->found->items[i], field);
        }
        if (report->with_frames)
            fprintf(stream, ",%" PRId64, result->frame);
        fputc('\n', stream);
    }
}

static void add_json(const detect_report *report, const frame_result *result)
{
    FILE *stream = report->file.stream;
    fprintf(stream, "%s\n{\"image\": ", report->has_header ? "," : "[");
    io_write_json_string(stream, result->name);
    if (report->with_frames)
        fprintf(stream, ", \"frame\": %" PRId64, result->frame);
    fprintf(stream, ", \"width\": %d, \"height\": %d, \"detections\": [", result->width,
            result->height);
    for (int64_t i = 0; i < result->found->count; i++) {
        fputs(i ? ", {" : "{", stream);
        for (int field = 0; field < FIELDS; field++) {
            fprintf(stream, "%s\"%s\": ", field ? ", " : "", field_names[field]);
            write_field(stream, &result->found->items[i], field);
        }
        fputc('}', stream);
    }
    fputs("]}", stream);
}

bool report_add(detect_report *report, const frame_result *result)
{
    if (!report->file.stream)
        return true;
    (report->format == REPORT_CSV ? add_csv : add_json)(report, result);
    report->has_header = true;
    return io_text_file_flush(&report->file);  // Whoever reads a pipe gets each frame at once.
}

bool report_end_input(detect_report *report, bool keep)
{
    if (!io_text_file_is_staged(&report->file))
        return true;
    if (keep) {
        report->kept_size = ftello(report->file.stream);
        return true;
    }
    report->has_header = report->kept_size > 0;
    return io_text_file_truncate(&report->file, report->kept_size);
}

bool report_finish(detect_report *report)
{
    if (report->has_header && report->format == REPORT_JSON)
        fputs("\n]\n", report->file.stream);
    return io_text_file_finish(&report->file);
}
