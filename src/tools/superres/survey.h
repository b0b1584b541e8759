// What the survey's stages measure, as the host reads it back.
#ifndef FOV_TOOLS_SUPERRES_SURVEY_H
#define FOV_TOOLS_SUPERRES_SURVEY_H

// Each frame is compared with the one before at a grid of spots.
#define SPOTS_ACROSS 32
#define SPOTS_DOWN 16

// A spot's flags.
#define SPOT_LIT 1        // Not black in both frames.
#define SPOT_CHANGED 2    // By more than rounding.
#define SPOT_UNMATCHED 4  // Even along the motion.
#define SPOT_TEXTURED 8
#define SPOT_MOVED 16

// The differences by which edges are measured, and how far they reach.
#define EDGE_BEND 0       // The second, over 1 pixel.
#define EDGE_WIDE_BEND 1  // The second, over 2.
#define EDGE_STEP 2       // The first, over 1.
#define EDGE_RISE 3       // The first, over 2.
#define EDGE_WIDE_RISE 4  // The first, over 4.
#define EDGE_MEASURES 5
#define EDGE_SUMS (2 * EDGE_MEASURES)  // Each across, and then each down.
#define EDGE_REACH 2

#endif
