// Several threads of the caller's, on one device.
#include "c/process/support.h"
#include "harness/fake_device.h"

enum {
    CALLERS = 4,
    MOST_RUNS = 256,
    ROUNDS = 50,
};

typedef struct run {
    const workload *work;
    int variant;
    uint64_t alone;
} run;

typedef struct caller {
    workbench *bench;
    const run *runs, *wrong;
    int first, count, repeats;
} caller;

static void *run_all(void *context)
{
    caller *self = context;
    for (int i = 0; i < self->count * self->repeats && !self->wrong; i++) {
        const run *each = &self->runs[(self->first + i) % self->count];
        if (run_workload(self->bench, each->work, each->variant) != FOV_OK ||
            self->bench->hash != each->alone)
            self->wrong = each;
    }
    return NULL;
}

static void run_together(void *(*body)(void *), void *contexts, size_t size)
{
    pthread_t threads[CALLERS];
    int started = 0;
    while (started < CALLERS &&
           pthread_create(&threads[started], NULL, body, (char *)contexts + started * size) == 0)
        started++;
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    REQUIRE(started == CALLERS);
}

// Each starts at another place in the list. Two share a queue, and the others have their own.
TEST_TARGETS(callers_get_the_results_that_they_get_alone)
{
    if (!is_plain_gpu(t) && (!fov_queue_is_cpu(t->queue) || fov_cpu_threads() == 1))
        return;
    run *runs = scratch(MOST_RUNS * sizeof *runs);
    workbench *bench = workbench_on(t->queue);
    int count = 0;
    for (int i = 0; workload_at(i); i++) {
        for (int variant = 0; variant < workload_at(i)->variants; variant++) {
            REQUIRE(count < MOST_RUNS);
            if (suits_target(t, workload_at(i), variant))
                runs[count++] =
                    (run){workload_at(i), variant, results_of(bench, workload_at(i), variant)};
        }
    }
    caller callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        callers[i] = (caller){workbench_on(i < 2 ? t->queue : extra_queue(t->device)), runs,
                              .first = i * count / CALLERS, .count = count,
                              .repeats = wants_few_kernels(t) ? ROUNDS : 1};
    run_together(run_all, callers, sizeof *callers);
    for (int i = 0; i < CALLERS; i++)
        if (callers[i].wrong)
            FAIL_TEST("%s %d differs", callers[i].wrong->work->name, callers[i].wrong->variant);
}

typedef struct filterer {
    fov_queue *queue;
    fov_image src, dst, fetched;
    int side;
    bool is_right;
} filterer;

// A window of ones over a picture of ones sums to its area.
static void *filter_often(void *context)
{
    filterer *self = context;
    self->is_right = true;
    for (int round = 0; round < ROUNDS && self->is_right; round++) {
        self->is_right = fov_box_sum(self->queue, &self->src, self->side, self->side, &self->dst,
                                     NULL) == FOV_OK &&
                         fov_copy(self->queue, &self->dst, &self->fetched) == FOV_OK;
        for (int64_t i = 0; i < element_count(&self->fetched); i++)
            self->is_right &= ((uint16_t *)self->fetched.host)[i] == self->side * self->side;
    }
    return NULL;
}

TEST_TARGETS(callers_each_keep_their_own_filter_size)
{
    if ((!is_plain_gpu(t) && !fov_queue_is_cpu(t->queue)) ||
        !suits_target(t, workload_named("filter"), 0))
        return;
    const shape size = {70, 50, 1, 1};
    const fov_image ones = host_image(size, FOV_U8);
    for (int64_t i = 0; i < element_count(&ones); i++)
        set_element(&ones, i, 1);
    const fov_image src = aligned_roi_of(t, &ones);
    filterer callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        const fov_image fetched = host_image(size, FOV_U16);
        callers[i] = (filterer){extra_queue(t->device), src, aligned_roi_of(t, &fetched), fetched,
                                3 + 2 * i};
    }
    run_together(filter_often, callers, sizeof *callers);
    for (int i = 0; i < CALLERS; i++)
        REQUIRE(callers[i].is_right);
}

typedef struct relay {
    fov_queue *queue;
    const fov_image *image;
    fov_status status;
} relay;

static void *add_one(void *context)
{
    relay *leg = context;
    leg->status = fov_convert(leg->queue, leg->image, 1, 1, leg->image, NULL);
    return NULL;
}

// No thread waits for its queue, so each one's work may still be running when the next one starts.
TEST_TARGETS(callers_see_what_another_thread_wrote_on_its_own_queue)
{
    const fov_image expected = host_image((shape){1000, 700, 1, 1}, FOV_U8);
    const fov_image image = roi_of(t, &expected);
    for (int i = 0; i < 2 * CALLERS; i++) {
        relay leg = {extra_queue(t->device), &image};
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, add_one, &leg) == 0);
        pthread_join(thread, NULL);
        REQUIRE(leg.status == FOV_OK);
    }
    for (int64_t i = 0; i < element_count(&expected); i++)
        set_element(&expected, i, 2 * CALLERS);
    expect_pixels(t, &image, &expected, EXACT);
}
