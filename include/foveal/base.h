// Statuses, error messages, option structs and the library's version.
//
// Arguments come in one order: the queue or object, images to read, numbers and choices, images to
// write, params, and last what the call allocates.
#ifndef FOVEAL_BASE_H
#define FOVEAL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FOV_API extern "C" __attribute__((visibility("default")))
#else
#define FOV_API __attribute__((visibility("default")))
#endif

// A pointer to an options struct whose other fields are zero, which is every option's default:
//     FOV_PARAMS(fov_resize_params, .interpolation = FOV_INTER_CUBIC)
// Outside C, zero the struct and set its size field to its sizeof.
#define FOV_PARAMS(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

// Asks for zero in an option where 0 means a default that is not zero.
#define FOV_EXACTLY_ZERO (-1)

// No call aborts or prints. One that refuses its arguments leaves its outputs untouched.
typedef enum fov_status {
    FOV_OK = 0,
    FOV_ERR_ARGUMENT,     // NULL, out of range, overlapping, or called out of turn.
    FOV_ERR_SHAPE,        // Sizes, channel counts or batch counts do not fit.
    FOV_ERR_DEPTH,        // The operation does not take this depth.
    FOV_ERR_DEVICE,       // An image is not on the queue's device.
    FOV_ERR_UNAVAILABLE,  // No such device, driver or compiler on this machine.
    FOV_ERR_UNSUPPORTED,  // Valid, but this device or release cannot do it.
    FOV_ERR_MEMORY,       // Host or device memory ran out.
    FOV_ERR_DRIVER,       // CUDA or OpenCL reported a failure.
    FOV_ERR_IO,           // A file could not be read, understood or written.
} fov_status;

// One line on the calling thread's latest failure, naming the argument at fault.
// Valid until that thread's next call into the library.
FOV_API const char *fov_last_error(void);

// "MAJOR.MINOR.PATCH".
FOV_API const char *fov_version(void);

#endif
