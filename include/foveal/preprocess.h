// From photographs to the input of a network.
#ifndef FOVEAL_PREPROCESS_H
#define FOVEAL_PREPROCESS_H

#include <foveal/image.h>

#endif
