// Makes allocations and new threads fail, and counts the blocks that are left. The linker sends
// this program's calls of malloc and its kin here, so the library itself needs no hooks.
#ifndef FOV_TESTS_SCARCITY_H
#define FOV_TESTS_SCARCITY_H

#include "harness/harness.h"

// Of the requests from now on, counted from 0, those from `first` to `last` are refused.
void refuse_requests(int first, int last);
void grant_all_requests(void);

// Since the last refuse_requests.
int requests_refused(void);

// Starts to count blocks, or stops and gives how many of those are not yet freed.
void watch_blocks(void);
int blocks_left(void);

#endif
