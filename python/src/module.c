// foveal._core: every BINDING, the Image type and the exceptions.
#include "binding.h"
#include "errors.h"
#include "image.h"
#include "ndarray.h"
#include "queues.h"

static binding *bindings;

void register_binding(binding *entry)
{
    entry->next = bindings;
    bindings = entry;
}

static bool add_bindings(PyObject *module)
{
    PyObject *module_name = PyModule_GetNameObject(module);
    bool added = module_name != NULL;
    for (binding *entry = bindings; added && entry; entry = entry->next) {
        PyObject *function = PyCFunction_NewEx(&entry->method, module, module_name);
        added = PyModule_AddObjectRef(module, entry->method.ml_name, function) == 0;
        Py_XDECREF(function);
    }
    Py_XDECREF(module_name);
    return added;
}

// A driver may crash if the process ends under work that is still running.
static void finish_at_exit(void)
{
    finish_queues();
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "foveal._core", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (!module || !ndarray_set_up() || !errors_set_up(module) || !image_set_up(module) ||
        !foreign_set_up() || !streams_set_up() || !add_bindings(module) ||
        PyModule_AddStringConstant(module, "__version__", fov_version()) < 0) {
        Py_XDECREF(module);
        return NULL;
    }
    Py_AtExit(finish_at_exit);
    return module;
}
