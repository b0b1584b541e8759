#!/bin/sh
# Runs libFuzzer on the parsers, under ASan and UBSan. Usage: fuzz.sh BUILD SECONDS [TARGET...]
#
# Only a parser's own sources are compiled here; the rest comes from BUILD's library. With 0 seconds
# a run is short and seeded. Longer ones add to BUILD/fuzz/TARGET.corpus and go on from there.
set -eu
cd "$(dirname "$0")/.."
build=$1
seconds=$2
shift 2
[ $# -gt 0 ] || set -- model boxes calc exif

sources_of() {
    case $1 in
    model) echo io/xml/*.c src/tools/cascade/format.c src/tools/cascade/model.c \
        src/tools/cascade/plan.c src/tools/cascade/rects/rects.c ;;
    boxes) echo io/failure.c io/table/*.c ;;
    calc) echo io/failure.c io/path.c cli/calc/compile.c cli/calc/functions.c cli/calc/names.c \
        cli/calc/parse.c cli/calc/terms.c src/pointwise/build.c src/pointwise/program.c \
        src/pointwise/strip_plan.c src/pointwise/typing.c ;;
    exif) echo io/exif.c ;;
    esac
}

mkdir -p "$build/fuzz"
for target; do
    fuzzer=$build/fuzz/$target
    clang -std=c11 -D_GNU_SOURCE -O1 -g -I. -Iinclude -Isrc -fsanitize=fuzzer,address,undefined \
        -fno-sanitize-recover=all -o "$fuzzer" "tests/fuzz/$target.c" $(sources_of "$target") \
        "$build/src/libfoveal.a" -Wl,--as-needed \
        $(pkg-config --cflags --libs expat zlib libavformat libavutil)
    if [ "$seconds" = 0 ]; then
        rm -rf "$fuzzer.corpus"
        length="-seed=1 -runs=5000"
    else
        length=-max_total_time=$seconds
    fi
    mkdir -p "$fuzzer.corpus"
    FOVEAL_THREADS=1 "$fuzzer" $length -max_len=8192 -timeout=10 -rss_limit_mb=1024 \
        -dict="tests/fuzz/$target.dict" -artifact_prefix="$fuzzer-" \
        "$fuzzer.corpus" "tests/fuzz/$target" >"$fuzzer.log" 2>&1 ||
        { tail -n 60 "$fuzzer.log"; exit 1; }
    echo "$target: $(tail -n 1 "$fuzzer.log")"
done
