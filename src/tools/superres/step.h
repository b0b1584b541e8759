// The arithmetic of a step of the solver, which step_cpu.c and step.kernel share.
//
// A step blurs the estimate, finds what the samples still want of that, blurs this again, adds the
// pull of the prior and moves the estimate. What flows along a link or a tie leaves one pixel as it
// enters the other, so it is computed once for a cell, and handed on to the right and downwards.
#ifndef FOV_TOOLS_SUPERRES_STEP_H
#define FOV_TOOLS_SUPERRES_STEP_H

#include "tools/superres/stencil.h"

DEVICE flows along_links(corners seen, vi mass, vi links)
{
    const vf diagonal = field_of(mass, MASS_BITS, 32 - MASS_BITS);
    const flows gaps = gaps_in(seen);
    const flows found = {field_of(links, 0, 16) * gaps.across, field_of(links, 16, 16) * gaps.down,
                         diagonal * gaps.falling, diagonal * gaps.rising};
    return found;
}

DEVICE flows along_ties(corners estimate, vi roots)
{
    const flows gaps = gaps_in(estimate);
    const flows found = {squared(field_of(roots, 0, 8)) * gaps.across,
                         squared(field_of(roots, 8, 8)) * gaps.down,
                         squared(field_of(roots, 16, 8)) * gaps.falling,
                         squared(field_of(roots, 24, 8)) * gaps.rising};
    return found;
}

// Of a cell's two upper or two lower corners. A pixel's whole gain is the left one of its own cell,
// plus the right one of the cell before.
typedef struct gains {
    vf left, right;
} gains;

DEVICE gains bottom_losses(flows through)
{
    const gains found = {through.down + through.rising, through.falling};
    return found;
}

// Less what the same pixels lose in the cell above.
DEVICE gains top_gains(flows through, gains lost)
{
    const gains found = {(through.across + through.down) + (through.falling - lost.left),
                         (through.rising - through.across) - lost.right};
    return found;
}

DEVICE vf lack_of(vi target, vi mass, vf seen, vf linked)
{
    const vf held = field_of(mass, 0, MASS_BITS) * seen;
    return (vf_from_int(target) * (MASS_UNIT / TARGET_UNIT) - held - linked) * (1 / MASS_UNIT);
}

typedef struct pace {
    float prior, momentum, length;
} pace;

DEVICE pace pace_of(const window *w)
{
    const pace found = {w->prior_weight * (1 / (TIE_UNIT * TIE_UNIT)), w->momentum, w->step_length};
    return found;
}

DEVICE vf force_of(pace by, vf wanted, vf tied)
{
    return wanted + by.prior * tied;
}

DEVICE vf coasting(pace by, vf estimate, vf previous)
{
    return estimate + by.momentum * (estimate - previous);
}

DEVICE vf stepped(vf coasted, vf length, vf force)
{
    return vf_clamp(coasted + length * force, 0, 255);
}

#endif
