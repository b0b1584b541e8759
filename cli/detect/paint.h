// Boxes and their scores on a frame.
#ifndef FOV_CLI_DETECT_PAINT_H
#define FOV_CLI_DETECT_PAINT_H

#include <foveal/detect.h>

// image is u8 RGB in host memory.
void paint_detections(const fov_image *image, const fov_detections *found);

#endif
