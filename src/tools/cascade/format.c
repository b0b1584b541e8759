// Foveal's model file. docs/detection.md gives its layout.
#include "tools/cascade/model.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define MAGIC "FOVEALSC"

enum {
    VERSION = 1,
    MAGIC_BYTES = sizeof MAGIC - 1,
    HEADER_BYTES = MAGIC_BYTES + 7 * 4,
    TREE_BYTES = CELL_NODES * 4 + CELL_LEAVES + 4,
    CHECKSUM_BYTES = 4,
    MAX_FILE_BYTES = HEADER_BYTES + FOV_CASCADE_MAX_TREES * TREE_BYTES + CHECKSUM_BYTES,
};

// The build embeds models/people.fovc as these.
extern const uint8_t fov_people_model[];
extern const size_t fov_people_model_size;

// CRC-32, as in zlib and PNG.
static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 255];
    return ~crc;
}

static void put(uint8_t **at, uint32_t word)
{
    for (int i = 0; i < 4; i++)
        *(*at)++ = (uint8_t)(word >> 8 * i);
}

static uint32_t take(const uint8_t **at)
{
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word |= (uint32_t) * (*at)++ << 8 * i;
    return word;
}

static float take_float(const uint8_t **at)
{
    return float_from_bits((int32_t)take(at));
}

fov_status fov_cascade_write(const fov_cascade *model, fov_bytes *file)
{
    const fov_cascade_info *info = &model->info;
    const size_t size = HEADER_BYTES + (size_t)info->trees * TREE_BYTES + CHECKSUM_BYTES;
    uint8_t *bytes;
    TRY(ALLOCATE(bytes, size));
    *file = (fov_bytes){bytes, size};

    memcpy(bytes, MAGIC, MAGIC_BYTES);
    uint8_t *at = bytes + MAGIC_BYTES;
    const int32_t header[] = {VERSION,
                              info->window_width,
                              info->window_height,
                              bits_from_float(info->object_width),
                              bits_from_float(info->object_height),
                              bits_from_float(info->threshold),
                              info->trees};
    for (int i = 0; i < COUNT_OF(header); i++)
        put(&at, (uint32_t)header[i]);
    const uint32_t columns = (uint32_t)window_columns(info), rows = (uint32_t)window_rows(info);
    for (const cell_tree *tree = model->trees; tree < model->trees + info->trees; tree++) {
        for (int i = 0; i < CELL_NODES; i++) {
            const uint32_t node = tree->nodes[i], line = NODE_LINE(node);
            const uint32_t row = line % PLANES * rows + line / PLANES;
            put(&at, (row * columns + NODE_COLUMN(node)) << 8 | NODE_THRESHOLD(node));
        }
        memcpy(at, tree->leaves, CELL_LEAVES);
        at += CELL_LEAVES;
        put(&at, (uint32_t)bits_from_float((float)tree->rejection / CELL_SCORE_ONE));
    }
    put(&at, checksum(bytes, size - CHECKSUM_BYTES));
    return FOV_OK;
}

// Checks the file as a whole, and reads its header.
static fov_status read_header(const uint8_t *bytes, size_t size, fov_cascade_arrays *arrays,
                              int32_t *trees)
{
    if (size == 0 || memcmp(bytes, MAGIC, MIN_OF(size, MAGIC_BYTES)) != 0)
        return FAIL(FOV_ERR_IO, "magic: this is not a Foveal model, which starts with " MAGIC);
    if (size < HEADER_BYTES + CHECKSUM_BYTES)
        return FAIL(FOV_ERR_IO, "header: is truncated at %zu bytes", size);
    const uint8_t *at = bytes + MAGIC_BYTES;
    const uint32_t version = take(&at);
    if (version != VERSION)
        return FAIL(FOV_ERR_IO, "version: is %u, but this release reads only %d", version, VERSION);
    arrays->window_width = (int32_t)take(&at);
    arrays->window_height = (int32_t)take(&at);
    arrays->object_width = take_float(&at);
    arrays->object_height = take_float(&at);
    arrays->threshold = take_float(&at);
    *trees = (int32_t)take(&at);

    if (*trees < 1 || *trees > FOV_CASCADE_MAX_TREES)
        return FAIL(FOV_ERR_IO, "trees: there are %d, not from 1 to %d", *trees,
                    FOV_CASCADE_MAX_TREES);
    const size_t expected = HEADER_BYTES + (size_t)*trees * TREE_BYTES + CHECKSUM_BYTES;
    if (size != expected)
        return FAIL(FOV_ERR_IO, "trees: %d take %zu bytes, but the file is %s", *trees, expected,
                    size < expected ? "truncated" : "longer");
    at = bytes + size - CHECKSUM_BYTES;
    if (take(&at) != checksum(bytes, size - CHECKSUM_BYTES))
        return FAIL(FOV_ERR_IO, "checksum: does not match, so the file is damaged");
    return FOV_OK;
}

fov_status fov_cascade_decode(const void *bytes, size_t size, fov_cascade **model)
{
    if (!bytes || !model)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", bytes ? "model" : "bytes");
    fov_cascade_octave octave = {0};
    fov_cascade_arrays arrays = {sizeof arrays, .octave_count = 1, .octaves = &octave};
    TRY(read_header(bytes, size, &arrays, &octave.tree_count));

    const int trees = octave.tree_count;
    fov_cascade_node *nodes = NULL;
    float *leaves = NULL;
    fov_status status = ALLOCATE(nodes, trees * CELL_NODES);
    if (status == FOV_OK)
        status = ALLOCATE(leaves, trees * (CELL_LEAVES + 1));
    if (status == FOV_OK) {
        float *rejections = leaves + trees * CELL_LEAVES;
        const uint8_t *at = (const uint8_t *)bytes + HEADER_BYTES;
        for (int t = 0; t < trees; t++) {
            for (int i = 0; i < CELL_NODES; i++) {
                const uint32_t word = take(&at);
                nodes[t * CELL_NODES + i] = (fov_cascade_node){word >> 8, word & 255};
            }
            for (int i = 0; i < CELL_LEAVES; i++)
                leaves[t * CELL_LEAVES + i] = (float)(int8_t)*at++ / CELL_SCORE_ONE;
            rejections[t] = take_float(&at);
        }
        octave = (fov_cascade_octave){0, trees, 0, NULL, nodes, leaves, rejections};
        status = fov_cascade_create(&arrays, model);
    }
    free(nodes);
    free(leaves);
    return status == FOV_ERR_ARGUMENT ? FOV_ERR_IO : status;
}

fov_status fov_cascade_refuse(const char *path, const char *cause)
{
    return FAIL(FOV_ERR_IO, "%s: %s", path ? path : "model", cause ? cause : "cannot be read");
}

fov_status fov_cascade_load(const char *path, fov_cascade **model)
{
    if (!path || !model)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", path ? "model" : "path");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fov_cascade_refuse(path, strerror(errno));
    uint8_t *bytes;
    fov_status status = ALLOCATE(bytes, MAX_FILE_BYTES + 1);
    if (status == FOV_OK) {
        const size_t size = fread(bytes, 1, MAX_FILE_BYTES + 1, file);
        status = ferror(file) ? FAIL(FOV_ERR_IO, "%s", strerror(errno))
                              : fov_cascade_decode(bytes, size, model);
    }
    free(bytes);
    fclose(file);
    return status == FOV_ERR_IO ? fov_cascade_refuse(path, fov_last_error()) : status;
}

fov_status fov_cascade_people(fov_cascade **model)
{
    return fov_cascade_decode(fov_people_model, fov_people_model_size, model);
}

fov_status fov_cascade_encode(const fov_cascade *model, const void **bytes, size_t *size)
{
    if (!model || !bytes || !size)
        return FAIL(FOV_ERR_ARGUMENT, "model, bytes or size: is NULL");
    if (model->info.kind != FOV_CASCADE_CELLS)
        return FAIL(FOV_ERR_UNSUPPORTED, "model: Foveal's format does not hold OpenCV's cascades");
    *bytes = model->file.data;
    *size = model->file.size;
    return FOV_OK;
}
