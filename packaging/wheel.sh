#!/bin/sh
# Builds the sdist and the portable wheel. The wheel leaves out the command, which would tie it to
# one release of FFmpeg. build, auditwheel and patchelf must be on the PATH.
# Usage: wheel.sh FOLDER [MESON OPTION...]
set -eu

source=$(cd "$(dirname "$0")/.." && pwd)
folder=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

settings=-Csetup-args=-Dcli=disabled
for option; do
    settings="$settings -Csetup-args=$option"
done
mkdir -p "$folder"
pyproject-build --sdist --wheel $settings --outdir "$scratch" "$source"
mv "$scratch"/*.tar.gz "$folder"
auditwheel repair --strip --wheel-dir "$folder" "$scratch"/*.whl
