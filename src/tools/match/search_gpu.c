// A search on a GPU: blocks of queries and train rows go through encode, screen and resolve.
#include "gpu/kernel.h"
#include "tools/match/cells.h"
#include "tools/match/search.h"

extern const gpu_source fov_match_codes_source, fov_match_lists_source, fov_match_screen_source;

enum {
    CODE_BYTES = 16 << 20,  // For the queries of a block, and again for its train rows.
    MARK_BYTES = 32 << 20,
    MARK_PAIR_BYTES = 8,
    MOST_QUERIES = 16384,
    // With fewer, two of a query's candidates often share a cell, which is then measured whole.
    CELLS_PER_MATCH = 128,
};

typedef struct gpu_search {
    fov_queue *queue;
    const match_pass *pass;
    const match_lists *lists;
    match_metric metric;
    int32_t steps, places;
    int32_t block_queries, block_rows;
    fov_buffer *grid, *marks, *query_codes, *query_terms, *train_codes, *train_terms;
} gpu_search;

static fov_grid line_of(int64_t groups, uint32_t threads)
{
    return (fov_grid){{(uint32_t)groups, 1, 1}, {threads, 1}};
}

// The most rows, in whole units and at least one, that neither count exceeds by a unit.
static int32_t whole_units(int64_t rows, int64_t most, int unit)
{
    return (int32_t)MIN_OF(ROUND_UP(rows, unit), MAX_OF(most / unit, 1) * unit);
}

static void plan_blocks(gpu_search *search)
{
    const match_pass *pass = search->pass;
    const int code_bytes = search->metric.length * (pass->norm == FOV_MATCH_HAMMING2 ? 2 : 1);
    search->steps = CEIL_DIV(code_bytes, STEP_BYTES);
    const int64_t fitting = CODE_BYTES / (search->steps * STEP_BYTES);

    const list_shape shape = search->lists->shape;
    const int64_t matches = shape.counts_all ? 2 : shape.room ? shape.room : PLACES;
    const int64_t rows = MIN_OF(pass->train.height, fitting);
    search->places = PLACES;
    while (search->places > FEWEST_PLACES && rows < search->places * matches * CELLS_PER_MATCH)
        search->places /= 2;
    search->block_queries =
        whole_units(pass->query.height, MIN_OF(fitting, MOST_QUERIES), SCREEN_QUERIES);
    const int64_t cells = MARK_BYTES / MARK_PAIR_BYTES / search->block_queries;
    search->block_rows = whole_units(pass->train.height, MIN_OF(fitting, cells * search->places),
                                     CELLS * search->places);
}

static fov_status allocate(gpu_search *search)
{
    fov_device *device = search->queue->device;
    const size_t queries = (size_t)search->block_queries, rows = (size_t)search->block_rows;
    const size_t row_bytes = (size_t)search->steps * STEP_BYTES;
    const size_t cells = rows / (size_t)search->places;
    TRY(fov_buffer_create(device, sizeof(float) * (size_t)(search->metric.length + 1),
                          &search->grid));
    TRY(fov_buffer_create(device, queries * cells * MARK_PAIR_BYTES, &search->marks));
    TRY(fov_buffer_create(device, queries * row_bytes, &search->query_codes));
    TRY(fov_buffer_create(device, queries * sizeof(int32_t), &search->query_terms));
    TRY(fov_buffer_create(device, rows * row_bytes, &search->train_codes));
    return fov_buffer_create(device, rows * sizeof(int32_t), &search->train_terms);
}

static match_rows rows_of(const fov_image *image, int64_t first, int32_t most, int unit)
{
    const int64_t count = MIN_OF(image->height - first, most);
    return (match_rows){image->offset + first * image->row_stride, image->row_stride,
                        (int32_t)count, (int32_t)ROUND_UP(count, unit)};
}

static fov_status fit_grid(const gpu_search *search)
{
    static const gpu_kernel kernel = {&fov_match_codes_source, "fit_grid"};
    const fov_image *train = &search->pass->train;
    const match_rows rows = rows_of(train, 0, train->height, 1);
    const fov_grid grid = line_of(1, CODE_THREADS);
    return GPU_LAUNCH(search->queue, &kernel, &grid, GPU_VALUE(search->metric), GPU_VALUE(rows),
                      GPU_BUFFER(train->buffer), GPU_BUFFER(search->grid));
}

static fov_status encode(const gpu_search *search, const fov_image *image, match_rows rows,
                         int32_t places, fov_buffer *codes, fov_buffer *terms)
{
    static const gpu_kernel kernel = {&fov_match_codes_source, "encode"};
    const fov_grid grid = line_of(rows.padded / (CODE_THREADS / STEP_WORDS), CODE_THREADS);
    return GPU_LAUNCH(search->queue, &kernel, &grid, GPU_VALUE(search->metric), GPU_VALUE(rows),
                      GPU_VALUE(search->steps), GPU_VALUE(places), GPU_BUFFER(image->buffer),
                      GPU_BUFFER(search->grid), GPU_BUFFER(codes), GPU_BUFFER(terms));
}

static fov_status screen(const gpu_search *search, const match_block *block)
{
    const int kind = counts_bits(search->metric)    ? SCREEN_BITS
                     : sums_squares(search->metric) ? SCREEN_PRODUCTS
                                                    : SCREEN_GAPS;
    // Queries as short as ORB's can stay in registers, and for tensor cores so can SIFT's.
    const bool is_orb = kind == SCREEN_BITS && block->steps == 1;
    const bool is_sift =
        kind == SCREEN_PRODUCTS && block->steps == 4 && search->queue->device->info.has_shuffle;
    const int steps = is_orb || is_sift ? block->steps : 0;
    const gpu_kernel kernel = {
        &fov_match_screen_source, "screen", {{"SCREEN", kind}, {"STEPS", steps}}};
    const fov_grid grid = {{(uint32_t)(block->train.padded / (CELLS * block->places)),
                            (uint32_t)(block->queries.padded / SCREEN_QUERIES), 1},
                           {SCREEN_THREADS, 1}};
    return GPU_LAUNCH(search->queue, &kernel, &grid, GPU_VALUE(*block),
                      GPU_BUFFER(search->query_codes), GPU_BUFFER(search->train_codes),
                      GPU_BUFFER(search->train_terms), GPU_BUFFER(search->marks));
}

static fov_status resolve(const gpu_search *search, const match_block *block)
{
    static const gpu_kernel kernel = {&fov_match_lists_source, "resolve"};
    const match_pass *pass = search->pass;
    const match_lists *lists = search->lists;
    const fov_grid grid = line_of(block->queries.count, RESOLVE_THREADS);
    return GPU_LAUNCH(search->queue, &kernel, &grid, GPU_VALUE(search->metric), GPU_VALUE(*block),
                      GPU_VALUE(lists->shape), GPU_BUFFER(search->grid), GPU_BUFFER(search->marks),
                      GPU_BUFFER(search->query_terms), GPU_BUFFER(pass->query.buffer),
                      GPU_BUFFER(pass->train.buffer), GPU_BUFFER(pass->mask.buffer),
                      GPU_BUFFER(lists->keys), GPU_BUFFER(lists->counts),
                      GPU_BUFFER(lists->starts));
}

static fov_status search_queries(const gpu_search *search, int64_t query)
{
    const match_pass *pass = search->pass;
    match_block block = {.queries =
                             rows_of(&pass->query, query, search->block_queries, SCREEN_QUERIES),
                         .mask_query_step = pass->mask_query_step,
                         .mask_row_step = pass->mask_row_step,
                         .first_list = pass->first_list + query,
                         .has_mask = pass->has_mask,
                         .steps = search->steps,
                         .places = search->places};
    TRY(encode(search, &pass->query, block.queries, 0, search->query_codes, search->query_terms));
    for (int64_t row = 0; row < pass->train.height; row += search->block_rows) {
        block.train = rows_of(&pass->train, row, search->block_rows, CELLS * search->places);
        block.first_index = (int32_t)(pass->first_index + row);
        block.mask_offset =
            pass->mask.offset + query * pass->mask_query_step + row * pass->mask_row_step;
        TRY(encode(search, &pass->train, block.train, search->places, search->train_codes,
                   search->train_terms));
        TRY(screen(search, &block));
        TRY(resolve(search, &block));
    }
    return FOV_OK;
}

static fov_status search_set(fov_queue *queue, const match_pass *pass, const match_lists *lists)
{
    gpu_search search = {queue, pass, lists,
                         fov_match_metric(pass->norm, &pass->query, 255, MARK_CEILING)};
    plan_blocks(&search);
    fov_status status = allocate(&search);
    if (status == FOV_OK && search.metric.has_grid)
        status = fit_grid(&search);
    for (int64_t query = 0; status == FOV_OK && query < pass->query.height;
         query += search.block_queries)
        status = search_queries(&search, query);

    fov_buffer *buffers[] = {search.grid,        search.marks,       search.query_codes,
                             search.query_terms, search.train_codes, search.train_terms};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        fov_buffer_release(&buffers[i]);
    return status;
}

static fov_status clear_lists(fov_queue *queue, const match_lists *lists)
{
    static const gpu_kernel kernel = {&fov_match_lists_source, "clear_lists"};
    const fov_grid grid = line_of(CEIL_DIV((int64_t)lists->count, LIST_THREADS), LIST_THREADS);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(lists->count), GPU_BUFFER(lists->counts));
}

static fov_status report_lists(fov_queue *queue, const match_lists *lists,
                               const list_report *report, fov_buffer *back,
                               const fov_image *indices, const fov_image *distances)
{
    static const gpu_kernel kernel = {&fov_match_lists_source, "report_lists"};
    const fov_grid grid = line_of(CEIL_DIV((int64_t)lists->count, LIST_THREADS), LIST_THREADS);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(lists->shape), GPU_VALUE(*report),
                      GPU_BUFFER(lists->keys), GPU_BUFFER(lists->counts), GPU_BUFFER(lists->starts),
                      GPU_BUFFER(back), GPU_BUFFER(indices->buffer), GPU_BUFFER(distances->buffer));
}

const match_engine fov_match_gpu = {clear_lists, search_set, report_lists};
