// Filters and pyramids.
#include "binding.h"
