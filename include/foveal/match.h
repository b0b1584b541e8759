// Descriptor matching.
#ifndef FOVEAL_MATCH_H
#define FOVEAL_MATCH_H

#include <foveal/image.h>

#endif
