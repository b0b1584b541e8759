// Operations that move pixels and change none.
#ifndef FOVEAL_LAYOUT_H
#define FOVEAL_LAYOUT_H

#include <foveal/image.h>

#endif
