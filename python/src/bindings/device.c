// Finding devices, moving pixels to them, and the CPU's threads.
#include "binding.h"
#include "queues.h"

#include <string.h>

static bool append_names(PyObject *names, const char *backend)
{
    int count = 0;
    fov_status status;
    WITHOUT_GIL(status, fov_device_count(backend, &count));
    const bool is_cpu = !strcmp(backend, "cpu");
    bool appended = true;
    for (int index = 0; status == FOV_OK && appended && index < count; index++) {
        PyObject *name =
            is_cpu ? PyUnicode_FromString(backend) : PyUnicode_FromFormat("%s:%d", backend, index);
        appended = name && PyList_Append(names, name) == 0;
        Py_XDECREF(name);
    }
    return appended;
}

BINDING(devices, "", "The names of this machine's devices, such as ['cpu', 'cuda:0', 'opencl:0'].")
{
    PyObject *names = args_end(call) ? PyList_New(0) : NULL;
    for (int index = 0; names && fov_backend_name(index); index++)
        if (!append_names(names, fov_backend_name(index)))
            Py_CLEAR(names);
    return names;
}

BINDING(device_info, "device='auto'",
        "A dict that describes the device. For one that is missing, the error says why.")
{
    const fov_device *device = arg_device(call, "device");
    if (!args_end(call))
        return NULL;

    const fov_device_info *info = fov_device_describe(device);
    // clang-format off
    return Py_BuildValue("{ss ss ss ss sK si sO sO}",
                         "name", info->name,
                         "backend", info->backend,
                         "description", info->description,
                         "driver", info->driver,
                         "memory_bytes", (unsigned long long)info->memory_bytes,
                         "compute_units", info->compute_units,
                         "is_gpu", info->is_gpu ? Py_True : Py_False,
                         "has_f64", info->has_f64 ? Py_True : Py_False);
    // clang-format on
}

// The queues are those of src's device and of dst's. Between two GPUs, pixels go through the host.
static fov_status transfer(fov_queue *from, fov_queue *to, const fov_image *src,
                           const fov_image *dst)
{
    if (!from || !to || fov_queue_device(from) == fov_queue_device(to))
        return fov_copy(from ? from : to, src, dst);
    fov_image host = {0};
    fov_status status = fov_image_create_batch(NULL, src->width, src->height, src->channels,
                                               src->depth, src->batch, &host);
    if (status == FOV_OK)
        status = fov_copy(from, src, &host);
    if (status == FOV_OK)
        status = fov_copy(to, &host, dst);
    fov_image_release(&host);
    return status;
}

BINDING(upload, "array, device='auto'",
        "A copy of an array, or of an Image, as an Image on the device.\n\n"
        "device is 'cpu', 'cuda[:N]', 'opencl[:N]', or 'auto' for the best there is.")
{
    const operand *src = arg_input(call, "array");
    fov_device *device = arg_device(call, "device");
    operand *dst = add_operand(call, "dst");
    fov_queue *from = call->queue;
    call->gives_images = true;
    if (!args_end(call) || !queue_for(device, &call->queue) ||
        !output_like(call, dst, src, src->image.depth))
        return NULL;

    RUN(call, transfer(from, call->queue, &src->image, &dst->image));
    return result(dst);
}

BINDING(synchronize, "", "Waits until every device has finished its work.")
{
    if (!args_end(call))
        return NULL;
    RUN(call, finish_queues());
    if (!finish_streams())
        return NULL;
    Py_RETURN_NONE;
}

BINDING(set_threads, "count",
        "Sets the CPU's threads, the caller included. 0 restores the default.")
{
    const int count = arg_int(call, "count");
    if (!args_end(call))
        return NULL;
    RUN(call, fov_cpu_set_threads(count));
    Py_RETURN_NONE;
}

BINDING(threads, "", "The number of threads that work on the CPU uses.")
{
    return args_end(call) ? PyLong_FromLong(fov_cpu_threads()) : NULL;
}
