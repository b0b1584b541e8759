// Operations that move pixels and change none.
#include "binding.h"
