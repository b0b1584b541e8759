// The turn or flip that a player is told to apply, as phones and cameras record it.
// It travels as each frame's display matrix.
#ifndef FOV_IO_ORIENTATION_H
#define FOV_IO_ORIENTATION_H

#include <libavformat/avformat.h>

#include <stdbool.h>

// The stream's orientation goes to a frame that has none of its own.
bool io_orientation_from_stream(const AVStream *stream, AVFrame *frame);
bool io_orientation_from_exif(int orientation, AVFrame *frame);  // 0 for none.
bool io_orientation_to_stream(const AVFrame *frame, AVStream *stream);

// A new frame, in a working format like the given one, that looks right with no display matrix.
// Angles are rounded to quarter turns. NULL on failure.
AVFrame *io_turn_upright(const AVFrame *frame);

#endif
