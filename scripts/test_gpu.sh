#!/bin/sh
# Runs the C tests on a real GPU. Usage: test_gpu.sh FOVEAL-TESTS [PART OF A TEST'S NAME,...]
#
# They reach thousands of kernels, so every core compiles a share first. The run itself takes few
# processes, because those that share a GPU wait for each other at every copy.
set -eu
tests=$1
names=${2:-}
in_shares() {
    count=$1
    shift
    seq 0 $((count - 1)) | xargs -P "$count" -I SHARE "$tests" --share "SHARE/$count" "$@" "$names"
}
in_shares "$(nproc)" --target cuda,opencl --compile-only >/dev/null || true
in_shares 3
