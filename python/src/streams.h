// The CUDA streams that other libraries' arrays arrive on. Work on such an array runs on its
// stream, which orders it for free. The array is held until that work is done, because its
// allocator might give the memory to another stream.
#ifndef FOV_PYTHON_STREAMS_H
#define FOV_PYTHON_STREAMS_H

#include "base.h"

typedef struct shared_stream shared_stream;

bool streams_set_up(void);

// Each raises and gives NULL on failure. owner keeps the handle valid, and is None for a handle
// that always is.
shared_stream *stream_borrow(fov_device *device, void *handle, PyObject *owner);
shared_stream *stream_of_our_own(fov_device *device);

fov_queue *stream_queue(const shared_stream *stream);

// Keeps a reference to an object of so many bytes until the stream's work so far is done.
void stream_hold(shared_stream *stream, PyObject *object, size_t bytes);

// Lets go of what it can at little cost. For the end of a call.
void stream_tidy(shared_stream *stream);

// Waits for all work on the devices that have shared streams, and lets go of everything. Raises
// and gives false on failure.
bool finish_streams(void);

#endif
