// Tables of boxes. A table gives sound boxes or a cause, and its names survive being written again.
#include "io/table/boxes.h"

#include "io/failure.h"
#include "io/table/name.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static void check_name(const char *name)
{
    char *text = io_name_as_text(name), *table;
    size_t size;
    REQUIRE(text && io_name_is_text(text));
    FILE *stream = open_memstream(&table, &size);
    fputs("image,x,y,width,height\n", stream);
    io_write_csv_name(stream, text);
    fputs(",1,2,3,4\n", stream);
    fclose(stream);

    io_boxes boxes;
    REQUIRE(io_boxes_parse("again", table, size, 0, &boxes) && boxes.count == 1);
    const char *read = boxes.rows[0].image;
    REQUIRE(!strcmp(read, text) || (!strncmp(read, "./", 2) && !strcmp(read + 2, text)));
    io_boxes_release(&boxes);
    free(table);
    free(text);
}

static void check_box(const io_box *box)
{
    REQUIRE(box->image[0] && box->line > 1 && box->frame >= 0 && isfinite(box->score));
    REQUIRE(fabs(box->x) <= IO_BOX_MAX_COORDINATE && fabs(box->y) <= IO_BOX_MAX_COORDINATE);
    REQUIRE(box->is_empty || (box->width > 0 && box->height > 0));
}

static void parse(const uint8_t *bytes, size_t size, unsigned columns)
{
    io_cause cause;
    io_divert_failure(&cause);
    io_boxes boxes;
    const bool parsed = io_boxes_parse("table", bytes, size, columns, &boxes);
    REQUIRE(parsed ? !cause.text[0] : !strncmp(cause.text, "table:", strlen("table:")));
    for (size_t i = 0; parsed && i < boxes.count; i++)
        check_box(&boxes.rows[i]);
    if (parsed && boxes.count)
        check_name(boxes.rows[0].image);
    io_boxes_release(&boxes);
    io_divert_failure(NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    parse(bytes, size, IO_BOX_IGNORE | IO_BOX_FRAME);
    parse(bytes, size, IO_BOX_SCORE);
    return 0;
}
