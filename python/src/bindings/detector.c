// Object detection by soft cascades.
#include "binding.h"
