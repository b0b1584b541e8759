// A fence for each call would cost a good part of a launch. So held objects gather in a list, and
// get one fence together once the list is full or they tie up much memory.
#include "streams.h"

#include "errors.h"
#include "queues.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_UNFENCED = 32,
    MAX_UNFENCED_BYTES = 16 << 20,
    FENCED_SHARE_OF_MEMORY = 16,  // One part in this many.
};

typedef struct held_list {
    PyObject *objects[MAX_UNFENCED];
    size_t bytes[MAX_UNFENCED];
    int count;
} held_list;

typedef struct fenced_list {
    held_list held;
    size_t bytes;
    fov_fence *fence;
    struct fenced_list *next;
} fenced_list;

// Guarded by the GIL. Letting go of an object can run any Python code, even other threads', so the
// lists are always whole by then.
struct shared_stream {
    fov_device *device;
    void *handle;
    fov_queue *queue;
    PyObject *owner;
    int users;            // Of those that may run Python code before they are done with it.
    bool has_last_fence;  // Its owner is ours alone, so no work can follow.
    held_list unfenced;
    fenced_list *oldest, *newest;
    size_t fenced_bytes;
    shared_stream *next;
};

static shared_stream *streams;

static void let_go(const held_list *held)
{
    for (int i = 0; i < held->count; i++)
        Py_DECREF(held->objects[i]);
}

static void append(held_list *held, PyObject *object, size_t bytes)
{
    held->objects[held->count] = object;
    held->bytes[held->count++] = bytes;
}

// Holding what the caller still has costs no memory.
static bool is_dropped(PyObject *object)
{
    return Py_REFCNT(object) == 1;
}

// Runs no Python code. Gives false if there is no fence to be had.
static bool add_fence(shared_stream *stream, bool only_dropped)
{
    fenced_list *list = calloc(1, sizeof *list);
    if (!list || fov_fence_create(stream->queue, &list->fence) != FOV_OK) {
        free(list);
        return false;
    }
    const held_list all = stream->unfenced;
    stream->unfenced.count = 0;
    for (int i = 0; i < all.count; i++) {
        const bool stays = only_dropped && !is_dropped(all.objects[i]);
        append(stays ? &stream->unfenced : &list->held, all.objects[i], all.bytes[i]);
        list->bytes += stays ? 0 : all.bytes[i];
    }
    *(stream->oldest ? &stream->newest->next : &stream->oldest) = list;
    stream->newest = list;
    stream->fenced_bytes += list->bytes;
    return true;
}

// A host that runs far ahead of the device would fill it with dropped arrays, so past a limit this
// waits. The device still has all the later work to go on with.
static void let_go_of_finished(shared_stream *stream, size_t limit)
{
    stream->users++;
    while (stream->oldest) {
        fenced_list *list = stream->oldest;
        const bool passed = fov_fence_passed(list->fence);
        if (!passed && (stream->fenced_bytes <= limit || !list->next))
            break;
        stream->oldest = list->next;
        stream->fenced_bytes -= list->bytes;
        if (!passed) {
            PyThreadState *thread = PyEval_SaveThread();
            fov_fence_wait(list->fence);
            PyEval_RestoreThread(thread);
        }
        fov_fence_destroy(&list->fence);
        let_go(&list->held);
        free(list);
    }
    stream->users--;
}

void stream_hold(shared_stream *stream, PyObject *object, size_t bytes)
{
    held_list *held = &stream->unfenced;
    for (int i = 0; i < held->count; i++)
        if (held->objects[i] == object)
            return;
    if (held->count < MAX_UNFENCED || add_fence(stream, false))
        append(held, Py_NewRef(object), bytes);
    else
        fov_queue_finish(stream->queue);
}

static size_t dropped_bytes(const held_list *held)
{
    size_t bytes = 0;
    for (int i = 0; i < held->count; i++)
        bytes += is_dropped(held->objects[i]) ? held->bytes[i] : 0;
    return bytes;
}

void stream_tidy(shared_stream *stream)
{
    if (stream->oldest)
        let_go_of_finished(stream, fov_device_describe(stream->device)->memory_bytes /
                                       FENCED_SHARE_OF_MEMORY);
    if (dropped_bytes(&stream->unfenced) > MAX_UNFENCED_BYTES)
        add_fence(stream, true);
}

static bool is_forsaken(const shared_stream *stream)
{
    return stream->owner != Py_None && is_dropped(stream->owner);
}

// Destroying a queue waits for its stream, so it goes only once a last fence has passed.
static void forget_forsaken(void)
{
    for (shared_stream **link = &streams; *link;) {
        shared_stream *stream = *link;
        if (!stream->has_last_fence || stream->oldest || stream->users > 0) {
            link = &stream->next;
            continue;
        }
        *link = stream->next;
        fov_queue_destroy(&stream->queue);
        Py_DECREF(stream->owner);
        free(stream);
        link = &streams;
    }
}

// Lets go of all that is finished, and never waits.
static void sweep(void)
{
    for (shared_stream *stream = streams; stream; stream = stream->next) {
        if (is_forsaken(stream) && !stream->has_last_fence)
            stream->has_last_fence = add_fence(stream, false);
        else if (stream->unfenced.count > 0)
            add_fence(stream, false);
        let_go_of_finished(stream, SIZE_MAX);
    }
    forget_forsaken();
}

static shared_stream *find_stream(const fov_device *device, const void *handle)
{
    shared_stream *stream = streams;
    while (stream && (stream->device != device || stream->handle != handle))
        stream = stream->next;
    return stream;
}

// Borrows the handle unless there is a queue for it.
static shared_stream *add_stream(fov_device *device, void *handle, fov_queue *queue,
                                 PyObject *owner)
{
    shared_stream *stream = malloc(sizeof *stream);
    if (!stream)
        return (shared_stream *)PyErr_NoMemory();
    const fov_queue_params params = {.size = sizeof params, .borrow = true, .stream = handle};
    if (!queue && !succeeded(fov_queue_create(device, &params, &queue))) {
        free(stream);
        return NULL;
    }
    *stream = (shared_stream){device, handle, queue, Py_NewRef(owner), .next = streams};
    streams = stream;
    return stream;
}

shared_stream *stream_borrow(fov_device *device, void *handle, PyObject *owner)
{
    // 1 and 2 name the default streams. The legacy one is ordered with every thread's own.
    if ((uintptr_t)handle <= 2) {
        handle = NULL;
        owner = Py_None;
    }
    shared_stream *stream = find_stream(device, handle);
    if (!stream) {
        sweep();  // A program that makes a stream for each frame must not pile them up.
        stream = find_stream(device, handle);
    }
    if (!stream)
        return add_stream(device, handle, NULL, owner);
    // The handle has a new wrapper. It must outlast the call, so it becomes the owner.
    if (stream->owner != owner && is_forsaken(stream)) {
        PyObject *former = stream->owner;
        stream->owner = Py_NewRef(owner);
        stream->has_last_fence = false;
        Py_DECREF(former);
    }
    return stream;
}

shared_stream *stream_of_our_own(fov_device *device)
{
    fov_queue *queue;
    if (!queue_for(device, &queue))
        return NULL;
    shared_stream *stream = find_stream(device, fov_queue_stream(queue));
    return stream ? stream : add_stream(device, fov_queue_stream(queue), queue, Py_None);
}

fov_queue *stream_queue(const shared_stream *stream)
{
    return stream->queue;
}

bool finish_streams(void)
{
    fov_status status = FOV_OK;
    for (shared_stream *stream = streams; stream && status == FOV_OK; stream = stream->next) {
        if (stream->unfenced.count > 0)
            add_fence(stream, false);
        stream->users++;
        WITHOUT_GIL(status, fov_cuda_finish(stream->device));
        stream->users--;
    }
    if (!succeeded(status))
        return false;
    sweep();
    return true;
}

// So that the last call's arrays do not stay until the next call, which may never come.
static PyObject *on_collection(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(args))
{
    sweep();
    Py_RETURN_NONE;
}

// The streams and the arrays' memory are the parent's.
static void forget_after_fork(void)
{
    streams = NULL;
}

bool streams_set_up(void)
{
    static PyMethodDef method = {"foveal_release_arrays", on_collection, METH_VARARGS};
    PyObject *gc = PyImport_ImportModule("gc");
    PyObject *callbacks = gc ? PyObject_GetAttrString(gc, "callbacks") : NULL;
    PyObject *callback = callbacks ? PyCFunction_New(&method, NULL) : NULL;
    const bool ready = callback && PyList_Append(callbacks, callback) == 0;
    Py_XDECREF(callback);
    Py_XDECREF(callbacks);
    Py_XDECREF(gc);
    pthread_atfork(NULL, NULL, forget_after_fork);
    return ready;
}
