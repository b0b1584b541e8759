#!/bin/sh
# Makes the README's picture, docs/before-after.jpg: bicubic on the left and Foveal on the right.
#
# Usage: before_after.sh FOVEAL_COMMAND
#
# The footage is a hand-held phone's, from Debian's package forensics-samples-files. It is
# Copyright 2019-2020 Joao Eriberto Mota Filho, under CC BY-SA 4.0, and so the picture is under that
# licence too: https://creativecommons.org/licenses/by-sa/4.0/
set -eu

footage=${FOOTAGE:-/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4}
picture=$(dirname "$0")/../docs/before-after.jpg
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# As a camera with a tenth of the pixels each way would see it.
ffmpeg -nostdin -v error -i "$footage" -an -fps_mode passthrough -c:v ffv1 \
    -vf crop=1080:880:340:60,scale=108:88:flags=area "$scratch/small.mkv"
"$1" superres "$scratch/small.mkv" "$scratch/large.mkv" --compare "$scratch/picture.png"
ffmpeg -nostdin -v error -i "$scratch/picture.png" -pix_fmt yuvj444p -q:v 2 -bitexact -y "$picture"
