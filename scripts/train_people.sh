#!/bin/sh
# Trains the built-in people model.
#
#     scripts/train_people.sh FOLDER [OUT]
#
# FOLDER holds train.csv (image,x,y,width,height), the images that it names, and in neg/ pictures
# without people. OUT is replaced, and is the library's own model by default. FOVEAL_COMMAND names
# the foveal binary if it is not in build/.
#
# The built-in model comes from the training part of the INRIA Person set, collected and labelled by
# Navneet Dalal for: N. Dalal and B. Triggs, "Histograms of Oriented Gradients for Human Detection",
# CVPR 2005. Its photographs may not be redistributed, so none is in this repository.
set -eu

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
    echo "Usage: $0 FOLDER [OUT]" >&2
    exit 2
fi
source=$(cd "$(dirname "$0")/.." && pwd)

exec "${FOVEAL_COMMAND:-$source/build/cli/foveal}" train \
    --boxes "$1/train.csv" --images "$1" --negatives "$1/neg" \
    --object 41x100 --window 64x128 --seed 0 -y -o "${2:-$source/models/people.fovc}"
