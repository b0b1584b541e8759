"""Past a limit of docs/limits.md, the command refuses at once and within 1 GB.

Time is the CPU's, with room for a slow machine: without its check, each of these takes far longer.
"""

import gzip
import resource
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest

MIB = 1 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (3, 3))


@pytest.fixture
def refuses(command):
    cv2.imwrite("small.png", np.zeros((8, 8), np.uint8))
    return lambda *arguments, **options: command.refuses(
        *arguments, "--device", "cpu", preexec_fn=cap, **options
    )


def declared_as(extension, width, height):
    """A picture of 40x24 pixels whose header says otherwise."""
    if extension == "y4m":
        return b"YUV4MPEG2 W%d H%d F25:1 C444\nFRAME\n" % (width, height) + bytes(99)
    if extension == "gif":
        size = struct.pack("<HH", width, height)
        return b"GIF89a" + size + b"\x80" + bytes(8) + b",\0\0\0\0" + size + b"\0\2\2D\1\0;"
    file = cv2.imencode("." + extension, np.zeros((24, 40, 3), np.uint8))[1].tobytes()
    if extension == "png":
        header = b"IHDR" + struct.pack(">II", width, height) + file[24:29]
        return file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]
    if extension == "jpg":  # FFmpeg calls it damaged if it has under two bits for each block.
        header = file.replace(struct.pack(">HH", 24, 40), struct.pack(">HH", height, width))
        return header[:-2] + bytes(MIB)
    return file.replace(b"40 24", b"%d %d" % (width, height))


# FFmpeg itself would take the first size, and not the second.
@pytest.mark.parametrize("size", [(16000, 16000), (65000, 65000)])
@pytest.mark.parametrize("extension", ["png", "jpg", "gif", "ppm", "y4m"])
def test_a_huge_picture_in_a_small_file(refuses, extension, size):
    name = f"huge.{extension}"
    Path(name).write_bytes(declared_as(extension, *size))
    saying = "{}: is {}x{}, which is over the limit of 2^27 pixels".format(name, *size)
    refuses("calc", "mean(a)", f"a={name}", saying=saying)


@pytest.mark.parametrize("line", [("superres", "-", "out.mkv"), ("detect", "huge.png")])
def test_every_command_has_that_limit(refuses, line):
    Path("huge.png").write_bytes(declared_as("png", 16000, 16000))
    refuses(*line, input=declared_as("y4m", 65000, 65000), saying="over the limit of 2^27 pixels")


def gzipped(start, piece, count):
    return gzip.compress(start) + gzip.compress(piece * (MIB // len(piece))) * count


MODELS = {
    "is over 64 MiB": lambda: gzipped(b"<a>", b" ", 4096),
    "too deep": lambda: gzipped(b"", b"<a>", 60),
    "too many": lambda: gzipped(b"<a>", b"<a>1</a>", 60),
    "a tag or comment is over 1 MiB": lambda: gzipped(b"<a", b" b=''", 60),
    "trees: there are 2147483647": lambda: (
        b"FOVEALSC" + struct.pack("<3i3f2i", 1, 64, 128, 41, 100, 0, 2**31 - 1, 0)
    ),
}


@pytest.mark.parametrize("saying", MODELS)
def test_a_huge_model(refuses, saying):
    Path("model").write_bytes(MODELS[saying]())
    refuses("detect", "small.png", "--model", "model", saying=saying)


HEADER = b"image,x,y,width,height\n"
TABLES = {
    "has over 4000000 lines": lambda: HEADER + b"a.png,1,2,3,4\n" * 4_000_000,
    "the row is over 64 KB": lambda: HEADER + b" " * (60 * MIB),
    "has no header": lambda: (b'"\n"' + b" " * 60_000 + b",") * 1000,
}


@pytest.mark.parametrize("saying", TABLES)
def test_a_huge_table(refuses, saying):
    Path("found.csv").write_bytes(b"image,x,y,width,height,score\n")
    refuses("eval", "--truth", "-", "--found", "found.csv", input=TABLES[saying](), saying=saying)


@pytest.mark.parametrize(
    ("expression", "saying"),
    [
        ("(" * 50_000 + "a" + ")" * 50_000, "longer than 4096 characters"),
        ("(" * 2000 + "a" + ")" * 2000, "nested more than 64 deep"),
        ("~" * 4000 + "a", "nested more than 64 deep"),
        ("a**" * 1000 + "a", "nested more than 64 deep"),
        ("a?a:" * 1000 + "a", "nested more than 64 deep"),
        ("a+" * 2000 + "a", "too large for one pass"),
    ],
    ids=["long", "brackets", "prefixes", "powers", "conditions", "steps"],
)
def test_a_huge_expression(command, refuses, expression, saying):
    done = command.run("calc", expression, "a=small.png", "-o", "out.png", preexec_fn=cap)
    assert done.returncode == 2
    assert saying in done.stderr.decode()
