"""The names that the package offers, and the stubs that describe them."""

import ast
import inspect
import re
from pathlib import Path

import cv2
import pytest

from foveal import _core, cv

CV_NAMES = [name for name in vars(cv) if not name.startswith("_")]
CONSTANTS = [name for name in CV_NAMES if isinstance(getattr(cv, name), int)]
CLASSES = [name for name in CV_NAMES if inspect.isclass(getattr(cv, name))]
ONLY_IN_CPP = ["buildPyramid", "minMaxIdx"]


@pytest.mark.parametrize("name", CONSTANTS)
def test_constants_are_those_of_cv2(name):
    assert getattr(cv, name) == getattr(cv2, name)


@pytest.mark.parametrize("name", sorted({*CV_NAMES} - {*CONSTANTS, *CLASSES, *ONLY_IN_CPP}))
def test_arguments_are_those_of_cv2(name):
    # cv2's docstrings have a line "resize(src, dsize[, dst[, fx]]) -> dst" for each form.
    forms = re.findall(rf"^{name}\((.*)\) ->", getattr(cv2, name).__doc__, re.MULTILINE)
    theirs = max((re.findall(r"\w+", form) for form in forms), key=len)
    assert list(inspect.signature(getattr(cv, name)).parameters) == theirs


@pytest.mark.parametrize("name", CLASSES)
def test_classes_have_only_members_that_those_of_cv2_have(name):
    members = {member for member in dir(getattr(cv, name)) if not member.startswith("_")}
    assert members <= {*dir(getattr(cv2, name))}


def test_a_missing_cv2_name_says_so():
    with pytest.raises(AttributeError, match=r"Foveal does not implement cv2\.imshow"):
        cv.imshow("title", None)


def test_stubs_give_every_function_its_real_signature():
    files = Path(_core.__file__).parent.rglob("*.pyi")
    stubs = ast.parse("\n".join(file.read_text() for file in files))
    declared = {}
    for function in stubs.body:
        if isinstance(function, ast.FunctionDef):
            for argument in function.args.args:
                argument.annotation = None
            declared[function.name] = f"({ast.unparse(function.args)})"
    functions = inspect.getmembers(_core, inspect.isbuiltin)
    assert declared == {name: str(inspect.signature(function)) for name, function in functions}
