#include "io/filter.h"

#include <stdio.h>

int io_filter_open(io_filter *filter, const char *chain, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, chain);
    vsnprintf(text, sizeof text, chain, arguments);
    va_end(arguments);

    AVFilterGraph *graph = filter->graph = avfilter_graph_alloc();
    if (!graph)
        return AVERROR(ENOMEM);
    graph->nb_threads = 1;
    const int error = avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL);
    if (error < 0)
        return error;
    // Configuring may add conversions after these.
    filter->source = graph->filters[0];
    filter->sink = graph->filters[graph->nb_filters - 1];
    return avfilter_graph_config(graph, NULL);
}

void io_filter_close(io_filter *filter)
{
    avfilter_graph_free(&filter->graph);
}
