"""Holds the table of operations to the headers, and the headers to the library."""

import inspect
import itertools
import re
from collections import defaultdict
from pathlib import Path

import operations_table as table

import foveal
from foveal import cv

ENTRIES = [entry for header in table.all_headers() for entry in table.read_header(header)]
PARAMETERS = {
    name: [" ".join(parameter.split()) for parameter in parameters.split(",")]
    for header in table.HEADERS.glob("*.h")
    for name, parameters in table.FUNCTION.findall(header.read_text())
}
DEPTHS = ["u8", "s8", "u16", "s16", "s32", "f32", "f64", "f16"]

# These take a queue and images, but only move them or run the operations that are listed.
NOT_OPERATIONS = {"fov_copy", "fov_apply", "fov_program_run", "fov_reduce"}
NOT_OPERATIONS_IN_PYTHON = {
    *("device_info", "devices", "fuse", "set_threads", "synchronize", "threads", "upload"),
    *("DMatch", "BFMatcher_create", "Image", "UnavailableError"),
}

# How to call each function in probe.h's terms. An argument is found by the function and its name,
# else by its name, else by its type.
BY_TYPE = {"fov_image": "IN(8, 8, 1)", "double": "1", "int": "3"}
BY_NAME = {
    **dict.fromkeys(["queue", "params", "element", "sqsum"], "NULL"),
    **dict.fromkeys(["dst", "parts"], "OUT(8, 8, 1)"),
    **dict.fromkeys(["count", "sets", "k", "dx", "axes", "rotation", "radius"], "1"),
    **dict.fromkeys(["dy", "left", "top"], "0"),
    **dict.fromkeys(["across", "down", "weights", "matrix", "levels"], "ones"),
    **dict.fromkeys(["map2", "dst2"], "NULL"),
    "flow": "OUT(8, 8, 2)",
}
BY_FUNCTION = {
    "fov_cart_to_polar": {"magnitude": "OUT(8, 8, 1)", "angle": "OUT(8, 8, 1)"},
    "fov_polar_to_cart": {"x": "OUT(8, 8, 1)", "y": "OUT(8, 8, 1)"},
    "fov_lookup": {"table": "OUT(fov_depth_size(in) == 1 ? 256 : 65536, 1, 1)"},
    "fov_sum": {"dst": "OUT(1, 1, 1)"},
    "fov_normalize": {"kind": "FOV_REDUCE_MIN_MAX"},
    "fov_merge": {"parts": "IN(8, 8, 1)"},
    "fov_pyramid_down": {"dst": "OUT(4, 4, 1)"},
    "fov_pyramid_up": {"dst": "OUT(16, 16, 1)"},
    "fov_pyramid_build": {"levels": "OUT(4, 4, 1)"},
    "fov_integral": {"sum": "OUT(9, 9, 1)"},
    "fov_remap": {"map1": "image(8, 8, 2, FOV_F32)"},
    "fov_convert_maps": {"map1": "IN(8, 8, 2)", "dst1": "OUT(8, 8, 2)"},
    "fov_convert_color": {"src": "IN(8, 8, 3)", "from": "FOV_COLOR_BGR", "to": "FOV_COLOR_GRAY"},
    "fov_convert_color_from_planes": {
        "planes": "(fov_image[]){*IN(8, 8, 1), *IN(4, 4, 2)}",
        "from": "FOV_COLOR_NV12",
        "to": "FOV_COLOR_BGR",
        "dst": "OUT(8, 8, 3)",
    },
    "fov_convert_color_to_planes": {
        "src": "IN(8, 8, 3)",
        "from": "FOV_COLOR_BGR",
        "to": "FOV_COLOR_NV12",
        "planes": "(fov_image[]){*OUT(8, 8, 1), *OUT(4, 4, 2)}",
    },
    "fov_match": {"indices": "image(1, 8, 1, FOV_S32)", "distances": "image(1, 8, 1, FOV_F32)"},
    "fov_match_radius": {"matches": "&(fov_matches){0}"},
    "fov_motion_map": {"flow": "IN(8, 8, 2)", "map": "OUT(8, 8, 2)"},
    "fov_detect": {"detector": "new_detector()", "found": "&(const fov_detections *){0}"},
    "fov_superres_push": {"resolver": "new_resolver()"},
}


def arguments_with(name, option):
    """The arguments that choose an option, as in the clause "all with NEAREST"."""
    if not option:
        return {}
    if name == "fov_convert_color":
        dst = "OUT(8, 12, 1)" if option in ("NV12", "NV21", "I420", "YV12") else "OUT(8, 8, 3)"
        return {"to": f"FOV_COLOR_{option}", "dst": dst}
    kind = next(re.search(r"fov_\w+", each)[0] for each in PARAMETERS[name] if "params" in each)
    field = ".norm = FOV_MATCH_" if kind == "fov_match_params" else ".interpolation = FOV_INTER_"
    return {"params": f"FOV_PARAMS({kind}, {field}{option})"}


def call(name, option):
    if name.startswith("FOV_REDUCE_"):
        return f"reduce({name})"
    known = BY_NAME | BY_FUNCTION.get(name, {}) | arguments_with(name, option)
    arguments = []
    for parameter in PARAMETERS[name]:
        kind, argument = re.match(r"(?:const )?(\w+) \**(\w+)", parameter).groups()
        arguments.append(known.get(argument) or BY_TYPE[kind])
    return f"{name}({', '.join(arguments)})"


def listed(text):
    return DEPTHS if text == "all" else re.split(", | or ", text)


def stated_pairs(depths):
    """The depths of input and output that the clauses allow, for each option."""
    pairs = defaultdict(set)
    for clause in depths.split("; "):
        sides, _, options = clause.partition(" with ")
        inputs, _, outputs = sides.partition(" to ")
        for option, depth in itertools.product(listed(options), listed(inputs)):
            pairs[option] |= {f"{depth}>{other}" for other in listed(outputs or depth)}
    return pairs


def test_the_page_is_as_the_script_writes_it():
    assert table.PAGE.read_text() == table.page(), "run scripts/operations_table.py"


def test_every_operation_in_c_is_described_once():
    described = [name for entry in ENTRIES for name in entry.names]
    expected = set(re.findall(r"FOV_REDUCE_\w+(?=,)", (table.HEADERS / "reduce.h").read_text()))
    for name, parameters in PARAMETERS.items():
        if parameters[0] == "fov_queue *queue" and "fov_image" in "".join(parameters):
            expected.add(name)
    assert expected - {*described} == NOT_OPERATIONS
    assert len(described) == len({*described})
    assert [entry for entry in ENTRIES if not (entry.names and entry.agreement)] == []


def test_every_operation_in_python_is_listed():
    offered = {
        f"{prefix}.{name}"
        for prefix, module in [("foveal", foveal), ("cv", cv)]
        for name, value in vars(module).items()
        if name[0] != "_" and (inspect.isroutine(value) or inspect.isclass(value))
        if name not in NOT_OPERATIONS_IN_PYTHON
    }
    assert {name for entry in ENTRIES for name in entry.python} == offered


def test_the_stated_depths_are_those_that_the_library_takes(run_c):
    stated = {
        call(name, option): pairs
        for entry in ENTRIES
        for name in entry.names
        for option, pairs in stated_pairs(entry.depths).items()
        if entry.depths
    }
    probes = "".join(f"PROBE({each});\n" for each in stated)
    header = Path(__file__).with_name("probe.h")
    output = run_c(f'#include "{header}"\nint main(void) {{\n{probes}}}\n')

    wrong = {}
    for (each, pairs), line in zip(stated.items(), output.splitlines(), strict=True):
        if difference := pairs ^ {*line.split()}:
            wrong[each] = " ".join(sorted(difference))
    assert wrong == {}
