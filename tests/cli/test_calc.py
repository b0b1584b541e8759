"""`foveal calc`: the language's values, against NumPy, and its mistakes."""

import io
import os
import re
from pathlib import Path

import numpy as np
import pytest

RANDOM = np.random.default_rng(1)
A, B = RANDOM.integers(0, 256, (2, 9, 21, 3), np.uint8)
GREY = RANDOM.integers(0, 256, (9, 21, 1), np.uint8)
DEEP = RANDOM.integers(0, 65536, (9, 21, 3), np.uint16)
a, b, g, d = (image.astype(np.float32) for image in (A, B, GREY, DEEP))
VALUES = {"a": "a.ppm", "b": "b.ppm", "g": "g.pgm", "d": "d.ppm", "w": "0.25", "tint": "1,0.5,0"}


def write_pnm(path, image):
    height, width, channels = image.shape
    header = f"P{6 if channels == 3 else 5}\n{width} {height}\n{np.iinfo(image.dtype).max}\n"
    Path(path).write_bytes(header.encode() + image.astype(image.dtype.newbyteorder(">")).tobytes())


def read_pam(path):
    header, data = Path(path).read_bytes().split(b"ENDHDR\n", 1)
    width, height, channels, white = map(int, header.split()[2:9:2])
    samples = np.frombuffer(data, "u1" if white == 255 else ">u2")
    return samples.astype(samples.dtype.newbyteorder("=")).reshape(height, width, channels)


def saturate(values, dtype=np.uint8):
    return np.clip(np.rint(values), 0, np.iinfo(dtype).max).astype(dtype)


def definitions(expression):
    words = set(re.findall(r"\w+", expression))
    return [f"{name}={value}" for name, value in VALUES.items() if name in words]


def evaluate(command, expression, *options):
    command.calc(expression, *definitions(expression), "-o", "out.pam", *options)
    return read_pam("out.pam")


def table(command, expression, *options):
    text = command.calc(expression, *definitions(expression), *options).decode()
    return text.splitlines()[0], np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)


@pytest.fixture(autouse=True)
def _pictures(_in_empty_folder):
    for name, image in {"a": A, "b": B, "g": GREY, "d": DEEP}.items():
        write_pnm(VALUES[name], image)


U8_CASES = {
    "u8((w*a + (1-w)*b) * 1.2)": (0.25 * a + 0.75 * b) * np.float32(1.2),
    "(a + b) / 2": (a + b) / 2,
    "a - b - 10": a - b - 10,
    "-a + 255": 255 - a,
    "-2**2 + a * 2**-1 + 2**3**0": a / 2 - 2,
    "a**2 / 256": a**2 / 256,
    "(g - 99)**[2, 1, 0]": (g - 99) ** [2, 1, 0],
    "2**(g / 64 - 1)": 2 ** (g / 64 - 1),
    "0**(g > 99)": g <= 99,
    "a * tint + [0, 1, 4 / 2]": a * [1, 0.5, 0] + [0, 1, 2],
    "g * (1, 0, 0)": g * [1, 0, 0],
    "a * g / 255": a * g / 255,
    "green(a) - blue(b) + red(g)": a[..., 1:2] - b[..., 2:] + g,
    "abs(a - b)": abs(a - b),
    "clamp(a, 50, g)": np.clip(a, 50, g),
    "max(a, b) - minimum(a, 9.5)": np.maximum(a, b) - np.minimum(a, 9.5),
    "a > b": (a > b) * 255,
    "u8(a <= 99.5)": a <= 99.5,
    "(a >= b) * 100 + (a != b)": (a >= b) * 100 + (a != b),
    "(a > 50) & ~(b < 99) | (g == 7)": ((a > 50) & ~(b < 99) | (g == 7)) * 255,
    "a > 50 && !(g & 1) || b < 9": ((a > 50) & (GREY & 1 == 0) | (b < 9)) * 255,
    "a & 3 == 1": (A & 3 == 1) * 255,
    "~a ^ b | g & ~0xf": ~A ^ B | GREY & 0xF0,
    "where(g > 99, a, b / 2)": np.where(g > 99, a, b / 2),
    "g < 50 ? 1 : g < 99 ? tint * 8 : a": np.where(g < 50, 1, np.where(g < 99, [8, 4, 0], a)),
    "select(tint, a, b)": np.where([1, 1, 0], a, b),
    "a * (w < 1 ? 0.5 : 2) + (1 < 2) + (6 & 3)": a / 2 + 3,
    "u8(a + b) - 99": np.minimum(a + b, 255) - 99,
    "s8(a - b) + u8(128.4)": np.clip(a - b, -128, 127) + 128,
    "(f16(a * 33) - a * 33) + 9": (a * 33).astype(np.float16) - a * 33 + 9,
    "s32(a) + 1e9 - 1e9": a,
    "a + (1e9 + 1 - 1e9)": a + 1,
    "a / 0": (a > 0) * 255,
    "sqrt(a) * 16": np.sqrt(a) * 16,
    "add_weighted(a, b, w, 2 * w, -3)": a / 4 + b / 2 - 3,
    "threshold_binary(a, 99, 200)": (a > 99) * 200,
    "in_range(a, 30, [200, 220, 240])": ((a >= 30) & (a <= [200, 220, 240])).all(2)[..., None]
    * 255,
    "u8(d / 257)": d / 257,
}
U16_CASES = {
    "d * 1.5 - a": d * 1.5 - a,
    "u16(a * 257)": a * 257,
    "d & (g > 99)": np.where(g > 99, d, 0),
}


@pytest.mark.parametrize("expression", U8_CASES | U16_CASES)
def test_value(command, expression):
    dtype = np.uint8 if expression in U8_CASES else np.uint16
    expected = saturate((U8_CASES | U16_CASES)[expression] * 1.0, dtype)
    result = evaluate(command, expression)
    assert result.dtype == dtype
    if expression.startswith("2**"):  # By exp and log, which may round a tie the other way.
        assert np.abs(result - U8_CASES[expression]).max() < 0.501
    else:
        np.testing.assert_array_equal(result, expected, strict=True)


def test_each_operation_in_the_help_folds_to_what_it_computes(command):
    text = command.run("calc", "--help").stdout.decode()
    listed = text.split("The library's operations:")[1].split("Reductions")[0]
    operations = re.findall(r"(\w+)\((.*?)\)", listed)
    assert ("add_weighted", "a, b, alpha, beta, gamma") in operations
    write_pnm("five.pgm", np.full((1, 1, 1), 5, np.uint8))
    for name, arguments in operations:
        rest = "".join(f", {3 + 4 * i}" for i in range(arguments.count(",")))
        rows = command.calc(f"max(abs({name}(x{rest}) - {name}(u8(5){rest})))", "x=five.pgm")
        assert float(rows.split(b",")[-1]) < 1e-4, name


@pytest.mark.parametrize(
    ("expression", "header", "expected"),
    [
        ("sum(a - b)", "sum_r,sum_g,sum_b", (a - b).sum((0, 1))),
        ("mean(g)", "mean", [GREY.mean()]),
        ("mean(g > 99)", "mean", [(g > 99).mean()]),
        ("mean(a, g > 99)", "mean_r,mean_g,mean_b", A[g[..., 0] > 99].mean(0)),
        ("std(d)", "stddev_r,stddev_g,stddev_b", DEEP.std((0, 1))),
        ("min(a - b)", "min", [(a - b).min()]),
        ("max(d)", "max", [d.max()]),
        ("count(a > b)", "count", [(a > b).sum()]),
        ("sum(red(a) * (g > 9))", "sum", [(a[..., :1] * (g > 9)).sum()]),
        ("norm_l1(a - b)", "norm_l1", [abs(a - b).sum()]),
        ("norm_l2(a - b)", "norm_l2", [np.linalg.norm(A.astype(float) - B)]),
        ("norm_hamming(a ^ b)", "norm_hamming", [np.unpackbits(A ^ B).sum()]),
    ],
)
def test_reduction(command, expression, header, expected):
    first_line, row = table(command, expression)
    assert first_line == f"frame,{header}"
    np.testing.assert_allclose(row, [0, *expected], rtol=1e-12)


def test_opencl(command):
    if not re.search(rb"opencl:0", command.run("devices").stdout):
        pytest.skip("no OpenCL device")
    result = evaluate(command, "where(g > 99, a, b / 2)", "--device", "opencl")
    np.testing.assert_array_equal(result, saturate(np.where(g > 99, a, b / 2)))
    _, row = table(command, "sum(a - b)", "--device", "opencl")
    np.testing.assert_array_equal(row[1:], (a - b).sum((0, 1)))


def test_numbers_ignore_the_locale(command):
    german = os.environ | {"LC_ALL": "de_DE.UTF-8"}
    rows = command.calc("max(0 * g + w + 0.5)", "g=g.pgm", "w=0.25", env=german)
    assert rows == b"frame,max\n0,0.75\n"


# An @ stands before the place of the mistake.
@pytest.mark.parametrize(
    ("marked", "saying"),
    [
        ("@", "expected a number, a name or '(', but the expression ends"),
        ("a + @* b", "not '*'"),
        ("(a + b@", "expected an operator or ')'"),
        ("a + b@)", "expected an operator, not ')'"),
        ("2@a", "expected an operator"),
        ("a @\N{MULTIPLICATION SIGN} 2", "outside plain ASCII"),
        ("a > 1 ? 2@", "expected ':'"),
        ("a + @c", "unknown name 'c'"),
        ("1 + @blur(a)", "unknown function 'blur'"),
        ("@clamp(a, 1)", "is given 2 arguments, but is called as clamp(x, low, high)"),
        ("@min()", "min(x) or min(a, b)"),
        ("a > 1 & a @< 5", "comparisons do not chain"),
        ("a - @mean(a)", "outermost"),
        ("a * @(0,3)", "3 for r, g and b, but not 2"),
        ("@[a, 0, 0]", "must each be one number"),
        ("@red(a + 1)", "takes the name of one image"),
        ("1 + @alpha(a)", "a=a.ppm has no alpha"),
        ("(a / 255) @^ 2", "take integers, not f32"),
        ("a @& d", "not u8 and u16"),
        ("a @| 0.5", "whole numbers"),
        ("a @| 256", "does not fit the bits of u8"),
        ("@threshold_trunc(a, b)", "one number as 'level', not an image"),
        ("@mean(a, b > 0)", "must have 1 channel, not 3"),
        ("@mean(a, g)", "must compare an image"),
    ],
)
def test_mistake_is_pointed_at(command, marked, saying):
    expression = marked.replace("@", "")
    output = [] if marked.startswith("@mean") else ["-o", "out.png"]
    done = command.run("calc", expression, *definitions(expression), *output)
    message, shown, caret = done.stderr.decode().splitlines()
    assert saying in message
    assert (shown, caret) == (f"  {expression}", " " * (2 + marked.index("@")) + "^")
    assert done.returncode == 2
    assert not Path("out.png").exists()


def test_long_expression_is_shown_around_its_mistake(command):
    done = command.run("calc", "1+" * 500 + "$" + "+1" * 500)
    _, shown, caret = done.stderr.decode().splitlines()
    assert len(shown) < 140
    assert shown[caret.index("^")] == "$"


@pytest.mark.parametrize(
    ("expression", "saying"),
    [
        ("a" + " " * 4096, "longer than 4096 characters"),
        ("(" * 65 + "a" + ")" * 65, "nested more than 64 deep"),
        ("~" * 4000 + "a", "nested more than 64 deep"),
        ("a" + "**1" * 1000, "nested more than 64 deep"),
        ("a" + "+a" * 300, "too large for one pass"),
        ("a" + "+1" * 65, "too large for one pass"),
    ],
    ids=["length", "brackets", "prefixes", "powers", "steps", "numbers"],
)
def test_past_a_limit(command, expression, saying):
    done = command.run("calc", expression, "a=a.ppm", "-o", "out.png", timeout=10)
    assert done.returncode == 2
    assert saying in done.stderr.decode().splitlines()[0]


def test_at_the_limits(command):
    expression = "(" * 64 + "a" + ")" * 64 + "+(0" + "+0" * 1980 + "+10)"
    assert len(expression) == 4096
    np.testing.assert_array_equal(evaluate(command, expression), saturate(a + 10))


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("", "needs EXPRESSION"),
        ("a a=a.ppm", "needs -o OUT"),
        ("a a=a.ppm out.png", "'out.png' is not NAME=VALUE"),
        ("a -x a=a.ppm", "unknown option '-x'"),
        ("a a=a.ppm b=2 -o out.png", "does not use 'b'"),
        ("a a=a.ppm a=b.ppm -o out.png", "'a' is defined twice"),
        ("a a= -o out.png", "a= needs a number"),
        ("a*w a=a.ppm w=0,3 -o out.png", "write a fraction with a point"),
        ("w w=1 -o out.png", "uses no image"),
        ("a+b a=- b=- -o out.png", "only one input can be standard input"),
        ("a " + " ".join(f"{name}=a.ppm" for name in "abcdefghi"), "at most 8 files"),
        ("mean(a) a=a.ppm -o out.png", "name a .csv file"),
        ("s16(a) a=a.ppm -o out.png", "cannot hold s16"),
        ("f32(a) a=a.ppm -o out.png", "cannot hold f32"),
        ("a/255 a=a.ppm -o out.exr", "put f32() around"),
    ],
)
def test_wrong_command_line(command, line, saying):
    command.refuses("calc", *line.split(), saying=saying, status=2)
