// Loading OpenCV's soft cascades. This needs expat and zlib, so it is a library of its own:
// `pkg-config foveal-xml`. foveal.h does not include it.
#ifndef FOVEAL_CASCADE_XML_H
#define FOVEAL_CASCADE_XML_H

#include <foveal/cascade.h>

#define FOV_CASCADE_MAX_XML_BYTES (64 << 20)  // After gzip is undone.

// Reads a file in Foveal's format, or the XML of OpenCV's former softcascade module, plain or
// gzipped. The file is not trusted: FOV_ERR_IO names it, and the field at fault.
// An XML model's box is the middle 75% of the window's height and 61.5% of its width, and its
// threshold is 185.
FOV_API fov_status fov_cascade_load_any(const char *path, fov_cascade **model);

#endif
