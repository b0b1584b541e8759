// The NAME=VALUE arguments.
#ifndef FOV_CLI_CALC_NAMES_H
#define FOV_CLI_CALC_NAMES_H

#include <foveal/program.h>

#define CALC_MAX_NAMES 64
#define CALC_MAX_FILES FOV_PROGRAM_MAX_INPUTS

typedef struct calc_name {
    const char *name;  // The whole argument, of which the name is the first `length` bytes.
    int length;
    const char *path;  // NULL for a constant.
    int file;          // Which of the files it is.
    fov_value constant;
    bool used;
} calc_name;

typedef struct calc_names {
    calc_name all[CALC_MAX_NAMES];
    const calc_name *files[CALC_MAX_FILES];
    int count, file_count;
} calc_names;

// The length of the name that the text starts with, or 0.
int calc_name_length(const char *text);

bool calc_is_definition(const char *argument);

// The argument must outlive the names, which start at zero.
bool calc_define(calc_names *names, const char *argument);

calc_name *calc_find_name(calc_names *names, const char *name, int length);

bool calc_check_all_used(const calc_names *names);

#endif
