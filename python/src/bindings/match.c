// Descriptor matching.
#include "binding.h"
