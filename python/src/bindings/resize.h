// What resizing and warping share.
#ifndef FOV_PYTHON_BINDINGS_RESIZE_H
#define FOV_PYTHON_BINDINGS_RESIZE_H

#include "binding.h"

extern const choice interpolations[];

static inline bool is_empty(size_2d size)
{
    return size.width < 1 || size.height < 1;
}

#endif
