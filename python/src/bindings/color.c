// Conversions between colour spaces.
#include "binding.h"
