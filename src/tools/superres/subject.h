// A soft subject reads as a soft camera, and undoing that would take the result further from the
// truth than bicubic is. So the solver is held back by as much as the subject may be to blame.
#ifndef FOV_TOOLS_SUPERRES_SUBJECT_H
#define FOV_TOOLS_SUPERRES_SUBJECT_H

#include "tools/superres/shot.h"

#define SOME_NOISE 1.2  // Grey levels. Aliasing alone can leave this much.

typedef struct restraint {
    double width, to_cubic;   // For fov_camera_eased.
    double prior, tolerance;  // Factors on those of the settings.
    double detail;            // How much of the solver's change to bicubic is kept.
} restraint;

#define NO_RESTRAINT ((restraint){1, 0, 1, 1, 1})

restraint fov_subject_restraint(probe found, int scale);

#endif
