"""Arguments, help, progress and `foveal devices`."""

import os
import pty
import re

import pytest


def test_version(command):
    assert re.fullmatch(rb"foveal \d+\.\d+\.\d+\n", command.run("--version").stdout)


@pytest.mark.parametrize(
    ("line", "word"),
    [("--help", b"superres"), ("superres --help", b"--compare"), ("devices -h", b"--device")],
)
def test_help(command, line, word):
    done = command.run(*line.split())
    assert done.returncode == 0
    assert word in done.stdout


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("", "no command"),
        ("sharpen", "unknown command 'sharpen'"),
        ("--verbose", "unknown option '--verbose'"),
        ("devices all", "unexpected argument 'all'"),
        ("superres in.mkv", "needs IN and OUT"),
        ("superres in.mkv out.mkv more.mkv", "unexpected argument 'more.mkv'"),
    ],
)
def test_wrong_command_line(command, line, saying):
    command.refuses(*line.split(), saying=saying, status=2)


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--sharp", "unknown option '--sharp'"),
        ("-yx", "unknown option '-x'"),
        ("--scale", "--scale needs a value"),
        ("--scale 5", "from 2 to 4, not '5'"),
        ("--scale 2.5", "not '2.5'"),
        ("--preset bes", "fast|balanced|best|opencv, not 'bes'"),
        ("--align left", "center|corner"),
        ("--blur 0", "--blur takes"),
        ("--blur nan", "--blur takes"),
        ("--blur 1,6", "--blur takes"),
        ("--threads 0", "--threads takes"),
        ("--device tpu", "unknown device 'tpu'"),
        ("--codec nonesuch", "unknown video codec 'nonesuch'"),
        ("--codec flac", "unknown video codec 'flac'"),
    ],
)
def test_wrong_option(command, options, saying):
    command.refuses("superres", "in.mkv", "out.mkv", *options.split(), saying=saying, status=2)


def test_absent_device_is_a_failure(command, clip):
    command.refuses("superres", clip, "out.mkv", "--device", "cuda:99", saying="cuda")


def test_devices_accounts_for_every_back_end(command):
    environment = os.environ | {"FOVEAL_ISA": "baseline"}
    done = command.run("devices", "--device", "cpu", "--threads", 3, env=environment)
    listing = done.stdout.decode()
    assert done.returncode == 0
    assert re.search(r"^\* cpu .*\n +instruction set baseline, 3 threads", listing, re.M)
    for backend in ("cuda", "opencl"):
        assert re.search(rf"^  {backend}(:0 +| +unavailable: )\S", listing, re.M)


SUMMARY = rb"4 frames of 128x96 in [\d.]+ s on cpu, [\d.]+ frames/s"


def test_log_gets_plain_lines(command, clip):
    done = command.run("superres", clip, "out.mkv", "--device", "cpu")
    assert re.fullmatch(
        rb"shot from frame 0: .*\n(frame .* left\n)*" + SUMMARY + rb"\n", done.stderr
    )
    assert done.stdout == b""


def test_terminal_shows_rate_and_time_left(command, clip):
    ours, theirs = pty.openpty()
    command.run("superres", clip, "out.mkv", "--device", "cpu", stderr=theirs)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        while not shown.endswith(b"\n"):
            shown += terminal.read(4096)
    assert re.search(rb"frame 1 of 4 \(25%\), [\d.]+ frames/s, \d:\d\d:\d\d left\r", shown)
    assert re.search(SUMMARY, shown)
