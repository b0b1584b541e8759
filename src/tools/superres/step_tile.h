// The part of the canvas that a GPU's group holds in local memory for a step of the solver.
#ifndef FOV_TOOLS_SUPERRES_STEP_TILE_H
#define FOV_TOOLS_SUPERRES_STEP_TILE_H

#define STEP_THREADS 256
#define STEP_WIDTH 64  // Of the result.

#define QUAD 4  // Columns that a thread loads at once.
#define WHOLE_QUADS(columns) (((columns) + QUAD - 1) / QUAD * QUAD)

// Columns on each side of the result, for two blurs and the stencil.
#define STEP_HALO(radius) (WHOLE_QUADS(radius) + WHOLE_QUADS((radius) + 1))

// An odd number of quads, so that threads on successive rows meet in no bank.
#define STEP_PITCH(radius) (STEP_WIDTH + 2 * STEP_HALO(radius) + QUAD)

// As many rows of the result as fit in 32 KB with their halo, up to 64.
#define STEP_ROOM(radius) ((8192 / STEP_PITCH(radius) - 2 * ((radius) + 1)) / 8 * 8)
#define STEP_HEIGHT(radius) (STEP_ROOM(radius) < 64 ? STEP_ROOM(radius) : 64)

#endif
