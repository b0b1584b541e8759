// Products of matrices.
#include "binding.h"
