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

// The prior ties a pixel to those right, below, below right and below left of it. The smoothness
// plane has a byte for each tie: the square root of its strength.
#define TIES 4
#define TIE_RIGHT(tie) ((tie) == 3 ? -1 : (tie) != 1)
#define TIE_DOWN(tie) ((tie) > 0)
#define TIE_UNIT 255.0F

DEVICE vi tie_exists(const window *w, vi column, int row, int tie)
{
    return (column + TIE_RIGHT(tie) >= 0) & (column + TIE_RIGHT(tie) < w->canvas_width) &
           (vi_set(row + TIE_DOWN(tie)) < w->canvas_height);
}

DEVICE vf field_of(vi bits, int first, int count)
{
    return vf_from_int(bits >> first & ((1 << count) - 1));
}

#endif
