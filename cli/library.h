// Turns the library's status into ours, keeping its message.
#ifndef FOV_CLI_LIBRARY_H
#define FOV_CLI_LIBRARY_H

#include "io/failure.h"

#include <foveal/base.h>

static inline bool succeeded(fov_status status)
{
    if (status == FOV_ERR_MEMORY)
        io_note_shortage();
    return status == FOV_OK || FAIL("%s", fov_last_error());
}

#endif
