"""The wheel and the sdist, each in a new environment, and the Python examples."""

import json
import os
import re
import sys
from pathlib import Path
from zipfile import ZipFile

import footage
import pytest
from newcomer import EXAMPLES, MESON_FLAGS, SOURCE, attempt, run

DEBIAN_PYTHON = "/usr/bin/python3"


def pip(python, *arguments):
    return run(sys.executable, "-m", "pip", "--python", python, *arguments)


def environment_with(folder, *wanted):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip(folder / "bin/python", "install", "--no-compile", *wanted)
    return folder / "bin/python"


@pytest.fixture(scope="module")
def wheel(version):
    return max(SOURCE.glob(f"dist/foveal-{version}-*.whl"), key=os.path.getmtime)


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """Of an environment with the wheel, to which tests add what they need."""
    python = environment_with(tmp_path_factory.mktemp("wheel"), wheel)
    installed = json.loads(pip(python, "list", "--format=json"))
    assert [each["name"] for each in installed] == ["foveal", "numpy"]
    return python


def test_the_wheel_works_with_numpy_alone(python, version):
    footage.assert_module_works(python)
    assert run(python, "-c", "import foveal; print(foveal.__version__)").strip() == version


def test_the_wheel_is_portable(wheel):
    (platform,) = re.findall(r"-cp311-abi3-(manylinux_\w+)\.whl", wheel.name)
    report = " ".join(run(sys.executable, "-m", "auditwheel", "show", wheel).split())
    assert f'is consistent with the following platform tag: "{platform}"' in report
    run(sys.executable, "-m", "abi3audit", "--strict", wheel)


def test_the_wheel_holds_the_whole_package_and_no_more(wheel, version):
    root = SOURCE / "python"
    sources = {str(each.relative_to(root)) for each in root.glob("foveal/**/*.py*")}
    sources = {name for name in sources if not name.endswith(".pyc")}
    with ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if not name.endswith("/")}
    about = {name for name in names if name.startswith(f"foveal-{version}.dist-info/")}
    assert names - about == sources | {"foveal/_core.abi3.so", "foveal/py.typed"}
    assert any(name.endswith("/LICENSE") for name in about)


def test_a_type_checker_sees_the_stubs(python):
    Path("use.py").write_text("import foveal\nfoveal.set_threads(2)\nfoveal.set_threads('2')\n")
    result = attempt(sys.executable, "-m", "mypy", "--python-executable", python, "use.py")
    errors = re.findall(r"^(\S+): error: .* \[(.*)\]$", result.stdout.decode(), re.MULTILINE)
    assert errors == [("use.py:3", "arg-type")]


# Unlike later releases, 13.0 cannot find its own built-ins outside the loader's path.
@pytest.mark.parametrize(("major", "limit"), [(12, ""), (13, "nvidia-cuda-nvrtc<13.1")])
def test_an_extra_brings_an_nvrtc_that_is_found(python, wheel, major, limit):
    """The driver is a mock, so the kernel is compiled and loaded, but does not run."""
    Path("limit.txt").write_text(limit)
    pip(python, "install", "--no-compile", "--constraint", "limit.txt", f"{wheel}[cu{major}]")
    mock = [f"-I{SOURCE}/src", f"-I{SOURCE}/tests", SOURCE / "tests/mocks/cuda.c"]
    run("cc", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", *mock, "-o", "libcuda.so.1")
    program = f"""if True:
        import ctypes, foveal, numpy as np
        class Controls(ctypes.Structure):
            _fields_ = [("functions", ctypes.c_void_p * 2), ("version", ctypes.c_int)]
        Controls.in_dll(ctypes.CDLL("./libcuda.so.1"), "mock").version = {1000 * major}
        image = foveal.upload(np.zeros((8, 8), np.uint8), "cuda")
        foveal.cv.add(image, image)
        print(open("/proc/self/maps").read())
    """
    maps = run(python, "-c", program, XDG_CACHE_HOME=Path("cache").resolve())
    loaded = {Path(name) for name in re.findall(r"\S*libnvrtc\S*", maps)}
    assert f"libnvrtc.so.{major}" in {each.name for each in loaded}
    assert all(each.is_relative_to(python.parents[1]) for each in loaded), loaded


def test_the_pyav_example_keeps_frames_and_their_times(python):
    pip(python, "install", "--no-compile", "av")
    footage.write_video("small.mkv", footage.small_clip())
    for name in ("large.mkv", "large.mp4"):
        run(python, EXAMPLES / "pyav_superres.py", "small.mkv", name)
    footage.assert_beats_bicubic(footage.read_video("large.mkv"))

    def times(name):
        listed = run("ffprobe", "-show_entries", "frame=pts_time", "-of", "json", name)
        return [float(frame["pts_time"]) for frame in json.loads(listed)["frames"]]

    assert times("large.mkv") == times("large.mp4") == times("small.mkv")


def test_the_data_loader_example_gives_the_parents_batches(wheel):
    """Debian's PyTorch needs none of CUDA's gigabytes, and comes with our oldest NumPy."""
    with ZipFile(wheel) as archive:
        archive.extractall("packages")
    example = [DEBIAN_PYTHON, EXAMPLES / "torch_loader.py", "--threads", "3"]
    printed = run("timeout", "300", *example, PYTHONPATH="packages", FOVEAL_THREADS=2)
    assert printed == "(16, 3, 224, 224) torch.float32, as in the parent: True\n" * 4


def test_the_sdist_gives_the_module_and_the_command(version, tmp_path):
    """FOVEAL_PIP_SOURCE names another source, such as git+file:///path/to/foveal."""
    source = os.environ.get("FOVEAL_PIP_SOURCE", SOURCE / f"dist/foveal-{version}.tar.gz")
    settings = [f"--config-settings=setup-args={flag}" for flag in MESON_FLAGS]
    python = environment_with(tmp_path / "venv", "--no-cache-dir", *settings, source)
    footage.assert_module_works(python)
    footage.assert_command_works(python.with_name("foveal"))
    assert not [*tmp_path.glob("venv/**/libfoveal*"), *tmp_path.glob("venv/share")]
