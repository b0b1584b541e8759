// Progress on standard error: one line redrawn on a terminal, or a line now and then in a log.
#ifndef FOV_CLI_PROGRESS_H
#define FOV_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cli_progress {
    int64_t frames, expected_frames;
    double started, first_frame_done, next_report;  // In seconds.
    bool quiet, on_terminal, drawn;
} cli_progress;

// Seconds on a steady clock.
double progress_clock(void);

// expected_frames is 0 if unknown.
void progress_start(cli_progress *progress, int64_t expected_frames, bool quiet);

// Counts one finished frame.
void progress_advance(cli_progress *progress);

// For work that is not counted in frames: shows this line if one is due.
void progress_show(cli_progress *progress, const char *text);

// Leaves the terminal's line free for a message. Also takes a progress that is all zero.
void progress_erase(cli_progress *progress);

// The last line of a job that succeeded.
void progress_summarise(cli_progress *progress, int width, int height, const char *device);
// The same, with other words than the size after "25 frames".
void progress_conclude(cli_progress *progress, const char *detail, const char *device);

#endif
