// What every file of the module needs, with Python.h first, as it insists.
#ifndef FOV_PYTHON_BASE_H
#define FOV_PYTHON_BASE_H

#include <Python.h>

#include <foveal/foveal.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

// Sets status to the result of a library call, while other Python threads run.
#define WITHOUT_GIL(status, work)                                                                  \
    do {                                                                                           \
        PyThreadState *thread_ = PyEval_SaveThread();                                              \
        (status) = (work);                                                                         \
        PyEval_RestoreThread(thread_);                                                             \
    } while (0)

#endif
