// Only numbers and the text of operations.h go into the source: nothing of a caller's.
#include "pointwise/source.h"

#include "pointwise/reshape/reshape.h"
#include "pointwise/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    FILE *out;
    const fov_program *program;
    bool has_channels;
} writer;

static bool is_wide(const writer *w, int index)
{
    return w->has_channels && w->program->steps[index].wide;
}

static const char *channels_text(const writer *w, bool wide)
{
    return w->has_channels && wide ? "CHANNELS" : "1";
}

static void write_application(const writer *w, int index)
{
    const step *s = &w->program->steps[index];
    const operation_row *row = &fov_operation_rows[s->which];
    const char *const *names = row->face.argument_names, *work = row->work_name;
    const int depth = w->program->steps[s->operands[0]].depth;
    fprintf(w->out, "; { enum { DEPTH = %d }; typedef WORK_TYPE(%s, %d) W;", depth, work, depth);
    for (int i = 0; i < row->face.image_count; i++)
        fprintf(w->out, " const W %s = ENTER(%s, %d, v%d);", *names++, work, depth, s->operands[i]);
    for (int i = 0; i < row->face.number_count; i++)
        fprintf(w->out, " const W %s = NUMBER_AS(WORK_TYPE(%s, %d), numbers.at[%d]);", *names++,
                work, depth, s->first_number + i);
    fprintf(w->out, " const W result = (W)(%s); v%d = LEAVE(%s, %d, result); }", row->body, index,
            work, depth);
}

// Declares and computes v<index>: for channel c, if the step is wide.
static void write_step(const writer *w, int index)
{
    const step *s = &w->program->steps[index];
    const int a = s->operands[0], from = s->operand_count ? w->program->steps[a].depth : 0;
    const char *channel = is_wide(w, index) ? "c" : "0";
    FILE *out = w->out;
    fprintf(out, " \\\nTYPE_OF(%d) v%d", s->depth, index);
    switch ((step_kind)s->kind) {
    case STEP_INPUT: fprintf(out, " = IN(%d, %s);", s->which, channel); break;
    case STEP_CONSTANT:
        fprintf(out, " = NUMBER_AS(TYPE_OF(%d), numbers.at[%d + %s]);", s->depth, s->first_number,
                s->which > 1 ? "c" : "0");
        break;
    case STEP_CAST: fprintf(out, " = CAST(%d, %d, v%d);", from, s->depth, a); break;
    case STEP_SCALE:
        fprintf(out, " = SCALE(%d, %d, v%d, numbers.at[%d].single, numbers.at[%d].single);", from,
                s->depth, a, s->first_number, s->first_number + 1);
        break;
    case STEP_APPLY: write_application(w, index); break;
    case STEP_SELECT: fprintf(out, " = v%d ? v%d : v%d;", a, s->operands[1], s->operands[2]); break;
    case STEP_SPREAD: fprintf(out, " = v%d;", a); break;
    case STEP_ALL: fprintf(out, " = 255;"); break;
    case STEP_LOOKUP:
        fprintf(out, " = TABLE(%d, %d)[(BITS_TYPE_%d)v%d%s];", s->which, s->depth, from, a,
                w->program->outline.inputs[s->which].wide ? " * CHANNELS + c" : "");
    }
}

// Opens a loop over channels, and computes in it the wide steps that the marked ones need. A step
// may be computed in several loops, which spares an array for each.
static void open_channel_loop(const writer *w, bool *marked)
{
    const fov_program *program = w->program;
    for (int i = program->outline.step_count - 1; i >= 0; i--)
        for (int k = 0; marked[i] && is_wide(w, i) && k < program->steps[i].operand_count; k++)
            marked[program->steps[i].operands[k]] = true;
    fprintf(w->out, " \\\nFOR_EACH_CHANNEL {");
    for (int i = 0; i < program->outline.step_count; i++)
        if (marked[i] && is_wide(w, i))
            write_step(w, i);
}

// Outputs are assigned last, so that one may be an input.
static void write_evaluation(const writer *w)
{
    const program_outline *outline = &w->program->outline;
    fprintf(w->out, "#define EVALUATE(IN, OUT)");
    for (int i = 0; i < outline->step_count; i++) {
        const step *s = &w->program->steps[i];
        if (!is_wide(w, i))
            write_step(w, i);
        if (s->kind == STEP_ALL) {
            bool marked[FOV_PROGRAM_MAX_STEPS] = {0};
            marked[s->operands[0]] = true;
            open_channel_loop(w, marked);
            fprintf(w->out, " v%d &= v%d; }", i, s->operands[0]);
        }
    }

    bool marked[FOV_PROGRAM_MAX_STEPS] = {0};
    for (int i = 0; i < outline->output_count; i++)
        marked[outline->outputs[i]] = true;
    open_channel_loop(w, marked);
    for (int i = 0; i < outline->output_count; i++)
        if (is_wide(w, outline->outputs[i]))
            fprintf(w->out, " OUT(%d, c) = v%d;", i, outline->outputs[i]);
    fprintf(w->out, " }");
    for (int i = 0; i < outline->output_count; i++)
        if (!is_wide(w, outline->outputs[i]))
            fprintf(w->out, " OUT(%d, 0) = v%d;", i, outline->outputs[i]);
    fprintf(w->out, "\n");
}

static void write_lists(const writer *w)
{
    const program_outline *outline = &w->program->outline;
    int views = 0;
    for (int tables = 0; tables < 2; tables++) {
        fprintf(w->out, "\n#define %s(X)", tables ? "EACH_TABLE" : "EACH_INPUT");
        for (int i = 0; i < outline->input_count; i++) {
            const program_input *input = &outline->inputs[i];
            if ((input->index_bits > 0) == tables)
                fprintf(w->out, " X(%d, %d, %d, %s)", i, tables ? 0 : views++, input->depth,
                        channels_text(w, input->wide));
        }
    }
    fprintf(w->out, "\n#define EACH_OUTPUT(X)");
    for (int i = 0; i < outline->output_count; i++) {
        const step *s = &w->program->steps[outline->outputs[i]];
        fprintf(w->out, " X(%d, %d, %d, %s)", i, outline->reduction.used ? 0 : views++, s->depth,
                channels_text(w, s->wide));
    }
    fprintf(w->out, "\n#define VIEWS %d\n#define NUMBERS %d\n#define CHANNELS %d\n",
            MAX_OF(views, 1), MAX_OF(outline->number_count, 1),
            w->has_channels ? outline->channels : 1);
}

static void write_reshaping(const writer *w)
{
    const program_outline *outline = &w->program->outline;
    for (int i = 0; i < outline->input_count; i++)
        fprintf(w->out, "#define RESIZED_%d %d\n#define INTERPOLATION_%d %d\n", i,
                is_resized(w->program, i), i, outline->inputs[i].interpolation);
    for (int i = 0; i < outline->output_count; i++)
        fprintf(w->out, "#define PLANAR_%d %d\n", i, is_planar(w->program, i));
}

// Never changed or freed once it is in a bucket, so lookups need no lock.
typedef struct written {
    gpu_source source;
    const gpu_source *kernel;
    walk_unit unit;
    struct written *next;
    program_outline outline;
    step steps[];
} written;

#define BUCKETS 256
static written *_Atomic buckets[BUCKETS];

static size_t step_bytes(const fov_program *program)
{
    return program->outline.step_count * sizeof(step);
}

static written *write_source(const fov_program *program, walk_unit unit, const gpu_source *kernel)
{
    char *text = NULL;
    size_t length;
    written *entry = malloc(sizeof *entry + step_bytes(program));
    const writer w = {entry ? open_memstream(&text, &length) : NULL, program, unit == WALK_PIXELS};
    if (w.out) {
        write_lists(&w);
        if (fov_program_reshapes(program))
            write_reshaping(&w);
        write_evaluation(&w);
        fputs(kernel->text, w.out);
        const bool failed = ferror(w.out);
        if (fclose(w.out) == 0 && !failed) {
            *entry = (written){{kernel->name, text}, kernel, unit, .outline = program->outline};
            memcpy(entry->steps, program->steps, step_bytes(program));
            return entry;
        }
    }
    free(text);
    free(entry);
    return NULL;
}

fov_status fov_program_source(const fov_program *program, walk_unit unit, const gpu_source *kernel,
                              const gpu_source **source)
{
    size_t hash = 0;
    for (const step *s = program->steps; s < program->steps + program->outline.step_count; s++)
        hash = hash * 61 + s->kind + 7U * s->which + 311U * s->depth;
    written *_Atomic *bucket = &buckets[hash % BUCKETS];

    written *entry = *bucket;
    while (entry && (entry->kernel != kernel || entry->unit != unit ||
                     memcmp(&entry->outline, &program->outline, sizeof entry->outline) != 0 ||
                     memcmp(entry->steps, program->steps, step_bytes(program)) != 0))
        entry = entry->next;
    if (!entry) {
        // Two threads may both write it, which costs a compilation and does no other harm.
        entry = write_source(program, unit, kernel);
        if (!entry)
            return FAIL(FOV_ERR_MEMORY, "out of memory for a kernel's source");
        while (!atomic_compare_exchange_weak(bucket, &entry->next, entry)) {
        }
    }
    *source = &entry->source;
    return FOV_OK;
}

int fov_program_arguments(const program_job *job, const walk_plan *plan, int view_count,
                          fov_kernel_arg *args)
{
    const program_outline *outline = &job->program->outline;
    int count = 0;
    args[count++] = GPU_VALUE(plan->walk);
    args[count++] = (fov_kernel_arg){.value = plan->views,
                                     .size = sizeof(gpu_view) * (size_t)MAX_OF(view_count, 1)};
    args[count++] =
        (fov_kernel_arg){.value = job->program->numbers,
                         .size = sizeof(step_number) * MAX_OF(outline->number_count, 1)};
    for (int i = 0; i < outline->input_count; i++)
        if (!outline->inputs[i].index_bits)
            args[count++] = GPU_BUFFER(job->inputs[i]->buffer);
    for (int i = 0; i < outline->input_count; i++) {
        if (outline->inputs[i].index_bits) {
            args[count++] = GPU_BUFFER(job->inputs[i]->buffer);
            args[count++] = GPU_VALUE(job->inputs[i]->offset);
        }
    }
    return count;
}
