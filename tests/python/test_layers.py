"""The lint that keeps includes pointing one way must be able to fail."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "layers.py"


@pytest.mark.parametrize(
    ("includes", "fault"),
    [
        ({"src/ops/a/a.h": "core/b.h", "src/core/b.h": "stdio.h"}, ""),
        ({"src/core/b.h": "ops/a/a.h", "src/ops/a/a.h": "stdio.h"}, "src/core/b.h:1: src/core may"),
        ({"cli/a.c": "../src/core/b.h", "src/core/b.h": "stdio.h"}, "cli/a.c:1: cli may not"),
        ({"src/ops/a/a.h": "ops/b/b.h", "src/ops/b/b.h": "ops/a/a.h"}, "includes go round"),
    ],
)
def test_an_include_the_wrong_way_is_named(tmp_path, includes, fault):
    for name, header in includes.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f'#include "{header}"\n')
    done = subprocess.run([sys.executable, SCRIPT, tmp_path], capture_output=True, text=True)
    assert done.returncode == bool(fault)
    assert done.stderr.startswith(fault)
