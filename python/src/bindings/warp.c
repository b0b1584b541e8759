// Operations that sample an image at mapped positions.
#include "binding.h"
