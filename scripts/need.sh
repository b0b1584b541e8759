#!/bin/sh
# Installs the system packages that the named jobs lack, or says in one line what to install.
# Usage: need.sh build|command|python|sample|test|lint|arm|clang|oclgrind|package|test-install...
set -eu

PYTHON=${PYTHON:-python3}
missing=

# need PACKAGE PROBE...: looks for the thing itself, so that any way of installing it will do.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_header() {
    echo "#include <$2>" | "$1" -E -
}

# Meson builds the module against the Python that it runs on.
has_python_headers() {
    if [ "$(command -v meson || echo /usr/bin/meson)" -ef /usr/bin/meson ]; then
        set -- /usr/bin/python3
    else
        set -- "$PYTHON"
    fi
    [ -f "$("$1" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ]
}

has_library() {
    PATH=$PATH:/sbin ldconfig -p | grep -F "$1"
}

has_opencl() {
    ls "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd
}

for job; do
    case $job in
    build)
        need build-essential has_header cc stdio.h
        need meson command -v meson
        need ninja-build command -v ninja
        need pkg-config command -v pkg-config
        need libexpat1-dev pkg-config --exists expat
        need zlib1g-dev pkg-config --exists zlib
        ;;
    command)
        for library in avformat avfilter avcodec avutil swscale; do
            need "lib$library-dev" pkg-config --exists "lib$library"
        done
        ;;
    python)
        need python3-venv "$PYTHON" -c 'import ensurepip, venv'
        ;;
    sample)
        need ffmpeg command -v ffmpeg
        ;;
    test)
        need libopenblas0-pthread has_library libopenblas.so.0
        need libclblast1 has_library libclblast.so.1
        need python3-dev has_python_headers
        need ffmpeg command -v ffmpeg
        need pocl-opencl-icd has_opencl
        need opencv-doc test -f /usr/share/doc/opencv-doc/examples/data/graf1.png
        ;;
    lint)
        need clang-format command -v clang-format
        need clang-tidy command -v clang-tidy
        ;;
    clang)
        need clang command -v clang
        need libclang-rt-dev has_header clang sanitizer/asan_interface.h
        ;;
    oclgrind)
        need oclgrind command -v oclgrind
        need ocl-icd-libopencl1 has_library libOpenCL.so.1
        ;;
    arm)
        need gcc-aarch64-linux-gnu command -v aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross has_header aarch64-linux-gnu-gcc stdio.h
        need qemu-user command -v qemu-aarch64
        ;;
    package)
        need dpkg-dev command -v dpkg-shlibdeps
        need abigail-tools command -v abidiff
        ;;
    test-install)
        need ccache command -v ccache
        need cmake command -v cmake
        need g++ command -v g++
        need git command -v git
        need man-db command -v mandb
        need python3-torch test -d /usr/lib/python3/dist-packages/torch
        ;;
    *)
        echo "need.sh: unknown job '$job'" >&2
        exit 2
        ;;
    esac
done
[ -n "$missing" ] || exit 0

give_up() {
    echo "Install these packages (Debian's names), then try again:$missing" >&2
    exit 1
}

command -v apt-get >/dev/null || give_up
as_root=
if [ "$(id -u)" != 0 ]; then
    # sudo may ask for a password only where someone can type it.
    command -v sudo >/dev/null || give_up
    sudo -n true 2>/dev/null || { [ -t 0 ] && echo "Missing:$missing" && sudo -v; } || give_up
    as_root=sudo
fi

echo "Installing$missing"
# One broken source should not stop us while the others have the packages.
$as_root apt-get update -qq || true
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends $missing >/dev/null || give_up
