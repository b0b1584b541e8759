// Integral images.
#ifndef FOVEAL_INTEGRAL_H
#define FOVEAL_INTEGRAL_H

#include <foveal/image.h>

#endif
