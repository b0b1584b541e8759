// Filters and pyramids.
#ifndef FOVEAL_FILTER_H
#define FOVEAL_FILTER_H

#include <foveal/image.h>

#endif
