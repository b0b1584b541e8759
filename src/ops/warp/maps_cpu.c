// Converting maps on the CPU.
#include "ops/warp/maps_cpu.h"

#include "core/runs.h"
#include "ops/warp/warp.h"

typedef struct forms {
    int from, to;
} forms;

// Each array has the first and second source, then the first and second result.
INLINE void convert_vector(forms mappings, uint8_t *const at[4])
{
    vi elements[2];
    load_map(mappings.from, at[0], at[1], elements);
    elements_of_position(mappings.to, position_in_map(mappings.from, elements[0], elements[1]),
                         &elements[0], &elements[1]);
    if (mappings.to == MAPPING_PAIRS)
        vi_store_channels(at[2], 2, 4, elements);
    else
        memcpy(at[2], &elements[0], sizeof(vi));
    if (mappings.to == MAPPING_PLANES)
        vi_store((int32_t *)at[3], elements[1]);
    else if (mappings.to == MAPPING_FIXED)
        vi_store_16((uint16_t *)at[3], elements[1]);
}

static void convert_run(void *context, uint8_t *const *starts, int64_t pixels)
{
    const forms mappings = *(const forms *)context;
    const int bytes[] = {map_bytes(mappings.from, 0), map_bytes(mappings.from, 1),
                         map_bytes(mappings.to, 0), map_bytes(mappings.to, 1)};
    uint8_t *at[] = {starts[0], starts[1], starts[2], starts[3]};
    for (; pixels >= LANES; pixels -= LANES) {
        convert_vector(mappings, at);
        FOR_PLANES (i, 4)
            at[i] += LANES * bytes[i];
    }
    if (pixels == 0)
        return;

    map_tail in, out = {0};
    copy_map_tail(mappings.from, at[0], at[1], (int)pixels, &in);
    convert_vector(mappings, (uint8_t *[]){(uint8_t *)in.first, (uint8_t *)&in.second,
                                           (uint8_t *)out.first, (uint8_t *)&out.second});
    memcpy(at[2], out.first, (size_t)(pixels * bytes[2]));
    memcpy(at[3], &out.second, (size_t)(pixels * bytes[3]));
}

void ISA_SYMBOL(fov_convert_maps_cpu)(const warp_maps *from, const warp_maps *to)
{
    forms mappings = {from->mapping, to->mapping};
    fov_parallel_runs(VIEWS(from->first, from->second ? from->second : from->first, to->first,
                            to->second ? to->second : to->first),
                      convert_run, &mappings);
}
