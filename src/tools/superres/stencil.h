// How a round's weights are stored on the canvas.
//
// A sample of weight w has bilinear shares b in the four corners of its cell. Together the samples
// act on the blurred estimate z as
//     mass(p) z(p) + sum over the 8 neighbours q of link(p, q) (z(q) - z(p)),
// and want that to equal target(p). Mass sums w b(p), a link w b(p) b(q), and target w b(p) luma.
// They are integers, so the order in which threads add them changes nothing.
//
//   mass plane    the mass below bit MASS_BITS; above it the link of both diagonals of the cell
//   links plane   the link to the right in the low half, and downwards in the high half
#ifndef FOV_TOOLS_SUPERRES_STENCIL_H
#define FOV_TOOLS_SUPERRES_STENCIL_H

#include "tools/stage/define.h"
#include "tools/superres/window.h"

#define MASS_BITS 20
#define MASS_UNIT 1024.0F
#define LINK_UNIT 1024.0F
#define TARGET_UNIT 8192.0F

// Towards a cell's top left corner along its edges and its diagonal, and up its other diagonal.
typedef struct flows {
    vf across, down, falling, rising;
} flows;

DEVICE flows gaps_in(corners of)
{
    const flows found = {of.top_right - of.top_left, of.bottom_left - of.top_left,
                         of.bottom_right - of.top_left, of.bottom_left - of.top_right};
    return found;
}

// The prior ties a cell's corners along those four lines. The smoothness plane has a byte for each
// tie: the square root of its strength.
#define TIES 4
#define TIE_UNIT 255.0F

#if ON_GPU
typedef uint32_t vu;
#else
typedef uint32_t vu __attribute__((vector_size(sizeof(vi))));
#endif

DEVICE vf field_of(vi bits, int first, int count)
{
    const vi shifted_down = (vi)((vu)bits >> first);
    return vf_from_int(first + count < 32 ? shifted_down & ((1 << count) - 1) : shifted_down);
}

#endif
