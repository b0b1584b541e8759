// A group's tile of the source in local memory, with its borders, and a tile of results on their
// way out. Only these steps meet views' edges and alignment, so the arithmetic between has no
// cases.
//
// A kernel defines IN and OUT, the depths; CHANNELS; SKEWED_IN and SKEWED_OUT, whether any row
// starts off a multiple of 16; and the tiles' IN_ROWS, OUT_ROWS and OUT_BYTES, and the bytes of a
// source's row: IN_BODY, between margins of LEAD and TRAIL.
#ifndef FOV_OPS_FILTER_TILE_H
#define FOV_OPS_FILTER_TILE_H

#include "gpu/words.h"
#include "ops/border.h"

#define TILE_LANES 32
#define TILE_WARPS 4
#define TILE_THREADS (TILE_LANES * TILE_WARPS)
#define TILE_PIECE 16
#define TILE_MOST_BYTES 32768  // Of local memory: what every device has.
#define TILE_MOST_CHANNELS 4

// Bytes that hold a halo of so many.
#define TILE_MARGIN(bytes) (((bytes) + TILE_PIECE - 1) / TILE_PIECE * TILE_PIECE)

typedef struct tile_images {
    gpu_view src, dst;
    int32_t src_width, src_height, dst_width, dst_height, channels, batch;
    int32_t before, after;  // The borders: left and above, and right and below.
    int32_t tiles_across;
    int32_t top;  // The source row where the first result's window starts.
} tile_images;

// The bits of a constant border's elements.
typedef struct border_pixel {
    uint64_t of[4];
} border_pixel;

DEVICE int bordered_column(tile_images images, int x)
{
    return border_index(x, images.src_width, x < 0 ? images.before : images.after);
}

DEVICE int bordered_row(tile_images images, int y)
{
    return border_index(y, images.src_height, y < 0 ? images.before : images.after);
}

#if ON_GPU

typedef TYPE_OF(IN) in_element;
typedef TYPE_OF(OUT) out_element;
#define IN_SIZE ((int)sizeof(in_element))
#define OUT_SIZE ((int)sizeof(out_element))

// Unrolled for a CPU too: PoCL 3.1 miscompiles these loops, whose arrays outlive an iteration.
#define FOR(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// Spare groups do the last image again.
DEVICE int image_of_group(tile_images images)
{
    return min(group_z() * groups_y() + group_y(), images.batch - 1);
}

DEVICE in_element constant_element(border_pixel outside, int channel)
{
    // Indexing the argument would copy it to memory.
    const uint64_t first = outside.of[0], second = outside.of[1];
    const uint64_t third = outside.of[2], fourth = outside.of[3];
    const uint64_t bits =
        channel & 2 ? (channel & 1 ? fourth : third) : (channel & 1 ? second : first);
    const uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return ELEMENT_OF(IN, words, 0);
}

#endif
#if ON_GPU && defined(IN_ROWS)

#define IN_BYTES (LEAD + IN_BODY + TRAIL)
#define IN_PIECES (IN_BYTES / TILE_PIECE)
#define BODY_PIECES (IN_BODY / TILE_PIECE)
#define MARGIN_PIECES (IN_PIECES - BODY_PIECES)
#define FETCHES_OF(pieces) ((IN_ROWS * (pieces) + TILE_THREADS - 1) / TILE_THREADS)
#define FETCHES (FETCHES_OF(BODY_PIECES) + FETCHES_OF(MARGIN_PIECES))
#define OUT_PIECES (OUT_BYTES / TILE_PIECE)

#define tile_rank() (thread_y() * TILE_LANES + thread_x())

// The part of the source that a tile holds.
typedef struct tile_place {
    int left, top;         // Its first element and row, which may lie outside the image.
    int first, end, rows;  // The elements and how many rows that results need.
} tile_place;

DEVICE uint32_t shifted_word(uint32_t low, uint32_t high, int bytes)
{
    return (uint32_t)(((uint64_t)high << 32 | low) >> 8 * bytes);
}

// Reads up to 3 bytes beyond each end.
DEVICE uint4 fetch_piece(GLOBAL const uint8_t *from)
{
#if SKEWED_IN
    const int skew = IN_SIZE < 4 ? (int)(size_t)from & 3 : 0;
    GLOBAL const uint32_t *words = (GLOBAL const uint32_t *)(from - skew);
    const uint32_t a = words[0], b = words[1], c = words[2], d = words[3], e = words[skew ? 4 : 3];
    uint4 piece;
    piece.x = shifted_word(a, b, skew), piece.y = shifted_word(b, c, skew);
    piece.z = shifted_word(c, d, skew), piece.w = shifted_word(d, e, skew);
    return piece;
#else
    return *(GLOBAL const uint4 *)from;
#endif
}

// Fills the columns that lie outside the elements from whole_first to whole_end, one at a time.
DEVICE void load_ends(LOCAL in_element *tile, GLOBAL const uint8_t *image, tile_images images,
                      border_pixel outside, tile_place place, int whole_first, int whole_end)
{
    const int before = max(min(whole_first, place.end) - place.first, 0);
    const int resumes = max(whole_end, place.first + before);
    const int count = before + max(place.end - resumes, 0);
    for (int i = tile_rank(); i < count * IN_ROWS; i += TILE_THREADS) {
        const int row = i % IN_ROWS, column = i / IN_ROWS;
        const int at = column < before ? place.first + column : resumes + column - before;
        const int pixel = (at < 0 ? at - CHANNELS + 1 : at) / CHANNELS,
                  channel = at - pixel * CHANNELS;
        const int x = bordered_column(images, pixel), y = bordered_row(images, place.top + row);
        in_element value = constant_element(outside, channel);
        if (x != NO_PIXEL && y != NO_PIXEL)
            value =
                ((GLOBAL const in_element *)(image +
                                             y * images.src.row_stride))[x * CHANNELS + channel];
        tile[row * (IN_BYTES / IN_SIZE) + at - place.left] = value;
    }
}

// Fills the rows above and below the image, between the bytes `first` and `end`.
DEVICE void load_border_rows(LOCAL uint4 *tile, GLOBAL const uint8_t *image, tile_images images,
                             border_pixel outside, tile_place place, int first, int end)
{
    const int above = min(max(-place.top, 0), place.rows);
    const int inside = min(max(images.src_height - place.top, above), place.rows) - above;
    for (int i = tile_rank(); i < (place.rows - inside) * IN_PIECES; i += TILE_THREADS) {
        const int index = i < above * IN_PIECES ? i : i + inside * IN_PIECES;
        const int y = bordered_row(images, place.top + index / IN_PIECES);
        const int at = place.left * IN_SIZE + index % IN_PIECES * TILE_PIECE;
        if (at < first || at >= end)
            continue;
        if (y != NO_PIXEL)
            tile[index] = fetch_piece(image + y * images.src.row_stride + at);
        for (int k = 0; y == NO_PIXEL && k < TILE_PIECE / IN_SIZE; k++)
            ((LOCAL in_element *)(tile + index))[k] =
                constant_element(outside, (at / IN_SIZE + k) % CHANNELS);
    }
}

// The row and the piece of a thread's fetch k. The body comes first, where a thread keeps to one
// column, and then the margins.
DEVICE void place_fetch(int k, int *row, int *column)
{
    const bool in_body = k < FETCHES_OF(BODY_PIECES);
    const uint32_t across = in_body ? BODY_PIECES : MARGIN_PIECES;
    const uint32_t passed = (in_body ? k : k - FETCHES_OF(BODY_PIECES)) * TILE_THREADS;
    const uint32_t i = tile_rank() + passed % across;
    *row = passed / across + i / across;
    *column = i % across;
    *column += in_body ? LEAD / TILE_PIECE : *column < LEAD / TILE_PIECE ? 0 : BODY_PIECES;
}

// Every load is under way before any is waited for. A barrier must follow.
DEVICE void load_tile(LOCAL uint4 *tile, GLOBAL const uint8_t *image, tile_images images,
                      border_pixel outside, tile_place place)
{
    const int guard = SKEWED_IN && IN_SIZE < 4 ? 3 : 0;
    const int first = TILE_MARGIN(guard);
    const int end = max((images.src_width * CHANNELS * IN_SIZE - guard) & -TILE_PIECE, first);
    const uint32_t bottom = max(min(images.src_height, place.top + place.rows), 0);
    GLOBAL const uint8_t *corner = image + place.top * images.src.row_stride + place.left * IN_SIZE;

    uint4 pieces[FETCHES];
    bool fetched[FETCHES];
    int row, column;
    FOR (k, FETCHES) {
        place_fetch(k, &row, &column);
        const int at = place.left * IN_SIZE + column * TILE_PIECE;
        fetched[k] = (uint32_t)(place.top + row) < bottom && at >= first && at < end;
        if (fetched[k])
            pieces[k] = fetch_piece(corner + row * images.src.row_stride + column * TILE_PIECE);
    }
    if (place.first * IN_SIZE < first || place.end * IN_SIZE > end)
        load_ends((LOCAL in_element *)tile, image, images, outside, place, first / IN_SIZE,
                  end / IN_SIZE);
    if (place.top < 0 || place.top + place.rows > images.src_height)
        load_border_rows(tile, image, images, outside, place, first, end);
    FOR (k, FETCHES) {
        place_fetch(k, &row, &column);
        if (fetched[k])
            tile[row * IN_PIECES + column] = pieces[k];
    }
}

// Moves words between registers and a tile, in the widest pieces that a thread's `step` allows.
DEVICE void read_tile(uint32_t *words, LOCAL const uint8_t *from, int bytes, int step)
{
    UNROLL
    for (int i = 0; i < bytes; i += PIECE_OF(step))
        READ_PIECE(LOCAL, words + i / 4, from + i, PIECE_OF(step));
}

DEVICE void write_tile(LOCAL uint8_t *to, const uint32_t *words, int step)
{
    UNROLL
    for (int i = 0; i < step; i += PIECE_OF(step))
        WRITE_PIECE(LOCAL, to + i, words + i / 4, PIECE_OF(step));
}

// Writes the first `bytes` of the first `rows` rows, with aligned pieces between their ends.
DEVICE void store_tile(GLOBAL uint8_t *to, int64_t row_stride, LOCAL const uint8_t *tile, int bytes,
                       int rows)
{
    for (uint32_t i = tile_rank(); i < rows * OUT_PIECES; i += TILE_THREADS) {
        GLOBAL uint8_t *row = to + (int)(i / OUT_PIECES) * row_stride;
        const int head = SKEWED_OUT ? -(int)(size_t)row & (TILE_PIECE - 1) : 0;
        const int at = head + i % OUT_PIECES * TILE_PIECE;
        if (at + TILE_PIECE > bytes)
            continue;
        uint32_t words[5];
        LOCAL const uint8_t *from = tile + i * TILE_PIECE + (head & -4);
        read_tile(words, from, TILE_PIECE, SKEWED_OUT ? 4 : TILE_PIECE);
        if (SKEWED_OUT && OUT_SIZE < 4) {
            words[4] = ((LOCAL const uint32_t *)from)[head % 4 ? 4 : 3];
            UNROLL
            for (int k = 0; k < 4; k++)
                words[k] = shifted_word(words[k], words[k + 1], head % 4);
        }
        store_piece(row + at, words, TILE_PIECE);
    }
    // Half of a row's lanes take its head, and half its tail.
    for (int y = thread_y(); (SKEWED_OUT || bytes % TILE_PIECE) && y < rows; y += TILE_WARPS) {
        GLOBAL uint8_t *row = to + y * row_stride;
        const int head = min(-(int)(size_t)row & (TILE_PIECE - 1), bytes);
        const bool in_head = thread_x() < TILE_PIECE;
        const int at = thread_x() % TILE_PIECE * OUT_SIZE +
                       (in_head ? 0 : bytes - (bytes - head) % TILE_PIECE);
        if (at < (in_head ? head : bytes))
            *(GLOBAL out_element *)(row + at) =
                *(LOCAL const out_element *)(tile + y * OUT_BYTES + at);
    }
}

#endif
#endif
