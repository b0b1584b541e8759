#!/bin/sh
# Builds with clang's sanitizers, and runs the C tests on the CPU and the command's tests.
# Usage: sanitize.sh asan|tsan FOLDER
set -eu
cd "$(dirname "$0")/.."
build=$2
case $1 in
asan) sanitizers=address,undefined ;;
tsan) sanitizers=thread ;;
*) echo "sanitize.sh: '$1' is not asan or tsan" >&2; exit 2 ;;
esac

# Forced inlining would make the build several times as long.
[ -f "$build/build.ninja" ] || CC=clang meson setup "$build" -Db_sanitize=$sanitizers \
    -Db_lundef=false -Doptimization=1 -Dcli=enabled \
    -Dc_args='-gline-tables-only -fno-sanitize-recover=all -Dalways_inline=unused'
ninja -C "$build" tests/foveal-tests cli/foveal

# Tests ask for more memory than there is, and start threads in forked children.
export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=allocator_may_return_null=1:die_after_fork=0:halt_on_error=1
export TSAN_OPTIONS="$TSAN_OPTIONS:suppressions=$PWD/scripts/tsan.suppressions"
# Drivers are not instrumented.
export OCL_ICD_VENDORS="$(realpath "$build")/no-vendors" FOVEAL_NVRTC=none
mkdir -p "$OCL_ICD_VENDORS"

"$build/tests/foveal-tests" --tight --target cpu
# A sanitizer needs more memory than those tests allow, and the figures of quality take too long.
FOVEAL_COMMAND=$build/cli/foveal "${PYTHON:-python3}" -m pytest tests/cli \
    -k 'not (memory or test_limits or test_quality)'
