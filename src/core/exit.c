#include "core/exit.h"

#include "core/queue.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_DEVICES = 64
};

// How glibc runs the destructors of C++'s thread_local. The last argument is any address of ours.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*call)(void *), void *context,
                                                   void *owner);

static fov_device *_Atomic devices[MAX_DEVICES];

static void finish_all(void)
{
    for (int i = 0; i < MAX_DEVICES && devices[i] && !fov_gpu_lost_to_fork(); i++) {
        fov_device *device = devices[i];
        pthread_mutex_lock(&device->lock);
        for (const fov_queue *queue = device->queues; queue; queue = queue->next)
            device->backend->finish(device, queue->stream);
        pthread_mutex_unlock(&device->lock);
    }
}

static void finish_with_thread(void *unused)
{
    (void)unused;
    finish_all();
}

// Handlers run latest first, so one from atexit comes after the destructors of globals that the
// driver's compiler makes later on. Those of the exiting thread come before them all.
void fov_finish_at_exit(fov_device *device)
{
    static bool follows_main_thread;
    if (!devices[0])
        atexit(finish_all);
    if (!follows_main_thread && __cxa_thread_atexit_impl && syscall(SYS_gettid) == getpid())
        follows_main_thread = __cxa_thread_atexit_impl(finish_with_thread, NULL, devices) == 0;

    int i = 0;
    while (i < MAX_DEVICES - 1 && devices[i] && devices[i] != device)
        i++;
    devices[i] = device;
}
