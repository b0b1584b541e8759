// A chain of FFmpeg's filters.
#ifndef FOV_IO_FILTER_H
#define FOV_IO_FILTER_H

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

typedef struct io_filter {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
} io_filter;

// The chain is written as for ffmpeg, from a buffer source to a buffer sink. Gives an error of
// FFmpeg's, or 0. Close the filter even if this fails.
__attribute__((format(printf, 2, 3))) int io_filter_open(io_filter *filter, const char *chain, ...);

// Also takes a filter that is all zero.
void io_filter_close(io_filter *filter);

#endif
