// What libFuzzer's targets share. scripts/fuzz.sh builds and runs them: NAME.c starts from the
// files in NAME/, and splices in the words of NAME.dict.
#ifndef FOV_TESTS_FUZZ_H
#define FOV_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

#endif
