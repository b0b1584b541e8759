// A search on the CPU. Threads first encode a block of rows, and then share out its pairs.
#include "core/threads.h"
#include "tools/match/candidates_cpu.h"

enum {
    QUERY_BYTES = 4 << 20,     // Of a block's codes. All train rows are encoded again for each.
    TRAIN_BYTES = 2 << 20,     // The same, which wait in the last-level cache.
    STRIP_BYTES = 24 << 10,    // Of train rows, which stay in the first.
    TASK_QUERIES = 240,        // At most: whole tiles on every instruction set.
    PAIR_BYTES_PER_BYTE = 16,  // Screening this many takes as long as moving one through memory.
};

static match_list list_of(const match_lists *lists, int64_t i)
{
    return list_at(lists->shape, lists->keys->memory, lists->counts->memory, lists->starts->memory,
                   i);
}

static void encode_queries(void *context, int task)
{
    const cpu_search *search = context;
    const cpu_block *block = &search->queries;
    const int64_t padded = ROUND_UP(block->count, TILE_QUERIES);
    for (int64_t i = fov_part_start(padded, search->tasks, task);
         i < fov_part_start(padded, search->tasks, task + 1); i++)
        block->terms[i] = encode_query(
            &search->coder,
            fov_row(&search->pass->query, 0, block->first + MIN_OF(i, block->count - 1)),
            block->codes + i * search->coder.code_bytes);
}

// The last row fills the last panel.
static void encode_train(void *context, int task)
{
    const cpu_search *search = context;
    // Copies, which the stores of bytes cannot be taken to change.
    const cpu_block own = search->train, *block = &own;
    const cpu_coder coder = search->coder;
    const fov_image train = search->pass->train;
    const int rows = coder.screen.panel_rows, panels = CEIL_DIV(block->count, rows);
    const int64_t end = rows * fov_part_start(panels, search->tasks, task + 1);
    for (int64_t first = rows * fov_part_start(panels, search->tasks, task); first < end;
         first += rows) {
        for (int place = 0; place < rows; place++) {
            const int64_t row = block->first + MIN_OF(first + place, block->count - 1);
            block->terms[first + place] = encode_train_row(&coder, fov_row(&train, 0, row), place,
                                                           block->codes + first * coder.code_bytes);
        }
    }
}

static void screen_rows(cpu_search *search, cpu_query *queries, int first_query, int count,
                        int first_row, int end_row)
{
    _Alignas(64) int32_t sums[TILE_QUERIES][STRIP_ROWS] = {0};
    int32_t limits[TASK_QUERIES];
    for (int q = 0; q < ROUND_UP(count, TILE_QUERIES); q++)
        limits[q] = q >= count ? INT32_MIN
                               : limit_from(search, &queries[q], search->train.first + first_row);

    cpu_strip strip = {.code_bytes = search->coder.code_bytes, .sums = sums};
    for (int row = first_row; row < end_row; row += search->strip_rows) {
        strip.panels = search->train.codes + row * strip.code_bytes;
        strip.terms = search->train.terms + row;
        strip.rows = MIN_OF(end_row - row, search->strip_rows);
        for (int tile = 0; tile < count; tile += TILE_QUERIES) {
            strip.queries = search->queries.codes + (first_query + tile) * strip.code_bytes;
            strip.limits = limits + tile;
            for (unsigned hit = search->coder.screen.run(&strip); hit; hit &= hit - 1) {
                const int q = tile + __builtin_ctz(hit);
                limits[q] = try_strip(search, &queries[q], limits[q], sums[q - tile],
                                      search->train.first + row, strip.rows);
            }
        }
    }
}

static void measure_rows(cpu_search *search, cpu_query *queries, int count, int first_row,
                         int end_row)
{
    for (int row = first_row; row < end_row; row += search->strip_rows)
        for (int q = 0; q < count; q++)
            try_every_row(search, &queries[q], search->train.first + row,
                          MIN_OF(end_row - row, search->strip_rows));
}

static void search_part(void *context, int task)
{
    cpu_search *search = context;
    const match_pass *pass = search->pass;
    const int first = task / search->parts * search->task_queries, part = task % search->parts;
    const int count = MIN_OF(search->queries.count - first, search->task_queries);
    cpu_query queries[TASK_QUERIES];
    for (int q = 0; q < count; q++) {
        const int64_t i = search->queries.first + first + q;
        queries[q] = (cpu_query){
            fov_row(&pass->query, 0, i),
            pass->has_mask ? fov_row(&pass->mask, 0, 0) + i * pass->mask_query_step : NULL,
            list_of(search->lists, pass->first_list + i),
            .term = search->screens ? search->queries.terms[first + q] : 0};
        offer(search, &queries[q], UINT64_MAX);
    }

    const int64_t rows = search->strip_rows, strips = CEIL_DIV(search->train.count, rows);
    const int from = (int)(rows * fov_part_start(strips, search->parts, part));
    const int to =
        (int)MIN_OF(rows * fov_part_start(strips, search->parts, part + 1), search->train.count);
    if (search->screens)
        screen_rows(search, queries, first, count, from, to);
    else
        measure_rows(search, queries, count, from, to);
}

// Rows are split only when there are too few queries to go round.
static void search_block(cpu_search *search)
{
    const int queries = search->queries.count;
    const int64_t bytes = (int64_t)queries * search->train.count * search->coder.code_bytes;
    const int tasks = fov_parallel_tasks(search->screens ? bytes / PAIR_BYTES_PER_BYTE : bytes);
    const int share = MAX_OF(CEIL_DIV(queries, tasks), 4 * TILE_QUERIES);
    search->task_queries = MIN_OF(ROUND_UP(share, TILE_QUERIES), TASK_QUERIES);
    const int groups = CEIL_DIV(queries, search->task_queries);
    const int64_t strips = CEIL_DIV((int64_t)search->train.count, search->strip_rows);
    search->parts = (int)MAX_OF(1, MIN_OF(tasks / groups, strips));
    fov_parallel_for(groups * search->parts, search_part, search);
}

static void take_rows(cpu_search *search, cpu_block *block, const fov_image *image,
                      void (*encode)(void *context, int task))
{
    block->count = (int)MIN_OF(image->height - block->first, block->room);
    search->tasks = fov_parallel_tasks(block->count * MAX_OF(fov_row_bytes(image), 256));
    if (search->screens)
        fov_parallel_for(search->tasks, encode, search);
}

static int room_for(const cpu_coder *coder, int64_t rows, int bytes, int unit)
{
    const int64_t most = MAX_OF(bytes / coder->code_bytes / unit, 1) * unit;
    return (int)MIN_OF(ROUND_UP(rows, unit), most);
}

static fov_status prepare_screen(cpu_search *search, fov_buffer **memory)
{
    cpu_coder *coder = &search->coder;
    cpu_block *queries = &search->queries, *train = &search->train;
    queries->room = room_for(coder, search->pass->query.height, QUERY_BYTES, TILE_QUERIES);
    train->room =
        room_for(coder, search->pass->train.height, TRAIN_BYTES, coder->screen.panel_rows);
    const int64_t rows = queries->room + train->room;
    const int64_t bytes = rows * coder->code_bytes + 4 * (rows + coder->metric.length);
    TRY(fov_buffer_create(NULL, (size_t)bytes, memory));
    train->codes = (*memory)->memory;
    train->terms = (int32_t *)(train->codes + train->room * coder->code_bytes);
    queries->codes = (uint8_t *)(train->terms + train->room);
    queries->terms = (int32_t *)(queries->codes + queries->room * coder->code_bytes);
    coder->centres = (float *)(queries->terms + queries->room);

    coder->scale = coder->screen.form == CODES_IN_NIBBLES ? 1 : coder->metric.scale;
    if (coder->metric.has_grid)
        fit_grid(coder, &search->pass->train);
    return FOV_OK;
}

static fov_status search_set(fov_queue *queue, const match_pass *pass, const match_lists *lists)
{
    (void)queue;
    const cpu_screen screen = screen_for(pass->norm);
    const match_metric metric =
        fov_match_metric(pass->norm, &pass->query, screen.levels, NO_SCREEN_LIMIT);
    const int64_t code_bytes = ROUND_UP(metric.length * codes_per_element(&screen), STEP_BYTES);
    cpu_search search = {pass,
                         lists,
                         {metric, screen, code_bytes},
                         .queries.room = 1 << 20,
                         .train.room = 1 << 20,
                         .list_lock = ATOMIC_FLAG_INIT};
    search.screens = pass->query.height >= screen.fewest_queries && pass->train.height >= 16;
    const int unit = search.screens ? screen.panel_rows : 1;
    const int64_t fitting =
        STRIP_BYTES / (search.screens ? code_bytes : fov_row_bytes(&pass->train));
    search.strip_rows = unit * (int)MAX_OF(MIN_OF(fitting, STRIP_ROWS) / unit, 1);

    fov_buffer *memory = NULL;
    if (search.screens)
        TRY(prepare_screen(&search, &memory));
    cpu_block *queries = &search.queries, *train = &search.train;
    for (; queries->first < pass->query.height; queries->first += queries->room) {
        take_rows(&search, queries, &pass->query, encode_queries);
        for (train->first = 0; train->first < pass->train.height; train->first += train->room) {
            take_rows(&search, train, &pass->train, encode_train);
            search_block(&search);
        }
    }
    fov_buffer_release(&memory);
    return FOV_OK;
}

static fov_status clear_lists(fov_queue *queue, const match_lists *lists)
{
    (void)queue;
    memset(lists->counts->memory, 0, lists->counts->size);
    return FOV_OK;
}

typedef struct cpu_report {
    const match_lists *lists;
    list_report report;
    const uint64_t *back;
    uint8_t *indices, *distances;
    int tasks;
} cpu_report;

static void report_part(void *context, int task)
{
    const cpu_report *job = context;
    const int64_t end = fov_part_start(job->lists->count, job->tasks, task + 1);
    for (int64_t i = fov_part_start(job->lists->count, job->tasks, task); i < end; i++)
        report_list(job->report, list_of(job->lists, i), (int32_t)i, job->lists->starts->memory,
                    job->back, job->indices, job->distances);
}

static fov_status report_lists(fov_queue *queue, const match_lists *lists,
                               const list_report *report, fov_buffer *back,
                               const fov_image *indices, const fov_image *distances)
{
    (void)queue;
    cpu_report job = {lists,
                      *report,
                      back->memory,
                      fov_row(indices, 0, 0),
                      fov_row(distances, 0, 0),
                      fov_parallel_tasks(32 * fov_image_bytes(indices))};
    job.report.indices.offset = job.report.distances.offset = 0;
    fov_parallel_for(job.tasks, report_part, &job);
    return FOV_OK;
}

const match_engine ISA_SYMBOL(fov_match_cpu) = {clear_lists, search_set, report_lists};
