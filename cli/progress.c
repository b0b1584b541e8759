#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

// Seconds between reports. A log's first comes sooner, to show that the job is alive.
static const double terminal_interval = 0.2, log_delay = 2, log_interval = 10;

double progress_clock(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void progress_start(cli_progress *progress, int64_t expected_frames, bool quiet)
{
    *progress = (cli_progress){.expected_frames = expected_frames,
                               .started = progress_clock(),
                               .quiet = quiet,
                               .on_terminal = isatty(STDERR_FILENO)};
    progress->next_report = progress->started + (progress->on_terminal ? 0 : log_delay);
}

// The first frame also pays for compiling kernels and filling the pipeline, so it is left out.
static double frame_rate(const cli_progress *progress, double time)
{
    if (progress->frames == 1)
        return 1 / (time - progress->started);
    return (double)(progress->frames - 1) / (time - progress->first_frame_done);
}

static void describe(const cli_progress *progress, double rate, char *text, size_t size)
{
    const int64_t done = progress->frames, all = progress->expected_frames;
    if (done > all) {
        snprintf(text, size, "frame %" PRId64 ", %.1f frames/s", done, rate);
        return;
    }
    const long left = (long)((double)(all - done) / rate + 0.5);
    snprintf(text, size,
             "frame %" PRId64 " of %" PRId64 " (%d%%), %.1f frames/s, %ld:%02ld:%02ld left", done,
             all, (int)(100 * done / all), rate, left / 3600, left / 60 % 60, left % 60);
}

void progress_show(cli_progress *progress, const char *text)
{
    const double time = progress_clock();
    if (progress->quiet || time < progress->next_report)
        return;
    fprintf(stderr, progress->on_terminal ? ERASE_LINE "%s" : "%s\n", text);
    progress->drawn = progress->on_terminal;
    progress->next_report = time + (progress->on_terminal ? terminal_interval : log_interval);
}

void progress_advance(cli_progress *progress)
{
    const double time = progress_clock();
    if (++progress->frames == 1)
        progress->first_frame_done = time;
    char text[160];
    describe(progress, frame_rate(progress, time), text, sizeof text);
    progress_show(progress, text);
}

void progress_erase(cli_progress *progress)
{
    if (progress->drawn)
        fputs(ERASE_LINE, stderr);
    progress->drawn = false;
}

void progress_summarise(cli_progress *progress, int width, int height, const char *device)
{
    char size[32];
    snprintf(size, sizeof size, "of %dx%d", width, height);
    progress_conclude(progress, size, device);
}

void progress_conclude(cli_progress *progress, const char *detail, const char *device)
{
    progress_erase(progress);
    if (progress->quiet)
        return;
    const double seconds = progress_clock() - progress->started;
    fprintf(stderr, "%" PRId64 " frame%s %s in %.1f s on %s, %.1f frames/s\n", progress->frames,
            progress->frames == 1 ? "" : "s", detail, seconds, device,
            (double)progress->frames / seconds);
}
