// Stand-ins for libcuda.so.1 and libnvrtc.so, which let the CUDA back end's host code run on any
// machine. Memory is the host's, nothing is compiled, and launches do nothing.
#ifndef FOV_TESTS_MOCK_H
#define FOV_TESTS_MOCK_H

#include <stddef.h>

#define MOCK_API __attribute__((visibility("default")))

// Each library exports one, named `mock`. Every object that it makes is a block from `allocate`.
typedef struct mock_controls {
    void *(*allocate)(size_t count, size_t size);
    void (*release)(void *block);
    int version;       // 1000 * major + 10 * minor.
    int start_result;  // Of cuInit.
    int compiles;
} mock_controls;

#endif
