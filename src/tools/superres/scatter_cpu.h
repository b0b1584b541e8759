// Scattering on the CPU, where atomics are slow. Part of stencil.kernel.
// Each item owns a band of the canvas's rows, and picks out the samples that touch it.
#ifndef FOV_TOOLS_SUPERRES_SCATTER_CPU_H
#define FOV_TOOLS_SUPERRES_SCATTER_CPU_H

typedef uint32_t pair __attribute__((vector_size(8), aligned(4), may_alias));

// Lanes as pairs of two vectors' elements, so that one addition serves two columns.
typedef union pairs {
    vi halves[2];
    pair at[LANES];
} pairs;

INLINE pairs pair_up(vi left, vi right)
{
    pairs both;
    vi_interleave(left, right, both.halves);
    return both;
}

// Adds the upper (0) or lower (1) corners of the lanes whose bits are set.
INLINE void add_corners(const window *w, site at, const deposit *added, int lower, unsigned lanes)
{
    float *mass = origin_of(at, w->mass), *target = origin_of(at, w->target);
    float *links = origin_of(at, w->links);
    const pairs masses = pair_up(added->mass[2 * lower], added->mass[2 * lower + 1]);
    const pairs targets = pair_up(added->target[2 * lower], added->target[2 * lower + 1]);
    const pairs link = pair_up(added->links[2 * lower], lower ? vi_set(0) : added->links[1]);
    const vi index = added->index + lower * w->mass.stride;
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes), i = index[lane];
        *(pair *)(mass + i) += masses.at[lane];
        *(pair *)(target + i) += targets.at[lane];
        *(pair *)(links + i) += link.at[lane];
    }
}

// Vertical motion is the high half of a packed one, so the packed ones' range gives its range.
INLINE bool row_may_touch(const window *w, site at, int top, int bottom)
{
    vi least = vi_set(0), most = least;
    for (at.x = 0; at.layer < w->neighbours && at.x < w->width; at.x += LANES) {
        least = vi_min(least, load_bits(at, w->motion));
        most = vi_max(most, load_bits(at, w->motion));
    }
    return vi_any(cell_on_canvas(w, at, unpack_motion(vf_from_bits(least))).row < bottom) &&
           vi_any(cell_on_canvas(w, at, unpack_motion(vf_from_bits(most))).row + 1 >= top);
}

INLINE void scatter_row(const window *w, site at, int top, int bottom)
{
    for (at.x = 0; at.x < w->width; at.x += LANES) {
        const motion moved = motion_of(w, at);
        const cell where = cell_on_canvas(w, at, moved);
        const vi upper = (where.row >= top) & (where.row < bottom);
        const vi lower = (where.row + 1 >= top) & (where.row + 1 < bottom);
        if (!vi_any(upper | lower))
            continue;
        const deposit added = deposit_of(w, at, moved, where);
        const unsigned inside = vi_mask_bits(stays_inside(w, at, moved));
        add_corners(w, at, &added, 0, vi_mask_bits(upper) & inside);
        add_corners(w, at, &added, 1, vi_mask_bits(lower) & inside);
    }
}

INLINE void scatter_samples_at(const window *w, site at)
{
    const int top = at.y * w->canvas_height / w->bands;
    const int bottom = (at.y + 1) * w->canvas_height / w->bands;
    // All frames' samples of a row land close together, and so in cache.
    for (at.y = 0; at.y < w->height; at.y++)
        for (at.layer = 0; at.layer <= w->neighbours; at.layer++)
            if (row_may_touch(w, at, top, bottom))
                scatter_row(w, at, top, bottom);
}

#endif
