// From photographs to the input of a network.
#include "binding.h"
