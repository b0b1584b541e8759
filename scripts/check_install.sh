#!/bin/sh
# Checks that `pip install .` gives a working module and command, and nothing else.
set -eu

source=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

"${PYTHON:-python3}" -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check "$source"
venv/bin/foveal devices
venv/bin/python - <<'PYTHON'
from importlib import metadata

import numpy as np

import foveal

names = {file.name for file in metadata.files("foveal")}
assert {"_core.abi3.so", "_core.pyi", "py.typed", "foveal"} <= names, names
assert not any(name.startswith("libfoveal") or name.endswith(".h") for name in names), names
assert "-abi3-" in metadata.distribution("foveal").read_text("WHEEL")
assert foveal.__version__ == metadata.version("foveal")
(result,) = foveal.superres([np.full((8, 8), 7, "uint8")], device="cpu")
assert foveal.cv.sumElems(result)[0] == 7 * 32 * 32
print("pip install: the module and the command work")
PYTHON
