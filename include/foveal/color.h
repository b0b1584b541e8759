// Conversions between colour spaces.
#ifndef FOVEAL_COLOR_H
#define FOVEAL_COLOR_H

#include <foveal/image.h>

#endif
