"""The whole process's peak memory."""

import subprocess
import sys

import clips
import pytest

# A child's peak counts what its parent held when it forked, so the parent has to be small.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_megabytes(command, frames, output, *options):
    source = clips.write("in.mkv", frames)
    line = [command.path, "superres", source, output, "-yq", "--device", "cpu", *options]
    return int(subprocess.check_output([sys.executable, "-c", MEASURE, *line])) * 1024 / 1e6


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_1080p_takes_under_400_megabytes(command, output):
    assert peak_megabytes(command, clips.scene(8, 480, 270), output) < 400


def test_memory_does_not_grow_with_length(command):
    short, long = (
        peak_megabytes(command, clips.scene(n, 64, 48), "out.mkv", "--preset", "fast")
        for n in (30, 300)
    )
    assert long < short + 2  # Keeping every input frame would add 2.5, and every result 40.
