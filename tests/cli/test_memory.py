"""The whole process's peak memory, and running out of it."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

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


@pytest.fixture(scope="module")
def refuser(tmp_path_factory):
    library = tmp_path_factory.mktemp("refuser") / "refuse.so"
    source = Path(__file__).with_name("refuse.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


@pytest.mark.parametrize(
    "arguments", ["calc a>(3|4) a=in.png -o out.png", "calc mean(a) a=in.png -o out.csv"]
)
def test_each_refused_request_for_memory_is_a_failure_that_says_so(command, refuser, arguments):
    clips.write("in.png", clips.scene(1))
    line, output = arguments.split(), Path(arguments.split()[-1])
    command.succeeds(*line)
    expected = output.read_bytes()
    for request in itertools.count():
        for file in output, Path("refused"):
            file.unlink(missing_ok=True)
        settings = os.environ | {"LD_PRELOAD": str(refuser), "REFUSED_REQUEST": str(request)}
        done = command.run(*line, "-q", "--device", "cpu", env=settings)
        if done.returncode == 0:
            assert output.read_bytes() == expected, request
        else:
            assert (done.returncode, output.exists()) == (1, False), (request, done.stderr)
            assert b"memory" in done.stderr
        if not Path("refused").exists():
            break
    assert request >= 3
