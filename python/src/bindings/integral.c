// Integral images.
#include "binding.h"
