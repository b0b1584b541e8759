// Object detection by soft cascades.
#ifndef FOVEAL_DETECTOR_H
#define FOVEAL_DETECTOR_H

#include <foveal/image.h>

#endif
