import os
import subprocess
import sys
from pathlib import Path

import pytest
import samples


@pytest.fixture(scope="session")
def environment():
    """What a user has after installing: the command, the library and the module."""
    if not os.environ.get("FOVEAL_COMMAND"):
        pytest.skip("FOVEAL_COMMAND does not name the foveal binary")
    build = Path(os.environ["FOVEAL_COMMAND"]).resolve().parents[1]
    first = {
        "PATH": f"{build}/cli:{Path(sys.executable).parent}",
        "PKG_CONFIG_PATH": f"{build}/meson-uninstalled",
        "LD_LIBRARY_PATH": f"{build}/src:{build}/io/xml",
        "PYTHONPATH": f"{build}/python",
    }
    paths = {name: f"{path}:{os.environ.get(name, '')}".rstrip(":") for name, path in first.items()}
    # ffplay needs no screen or speaker.
    return os.environ | paths | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("samples")


@pytest.fixture
def shell(environment, store, tmp_path, monkeypatch):
    """Gives the output of a script, run beside the samples that it or its `code` names."""
    monkeypatch.chdir(tmp_path)

    def run(script, code=""):
        samples.provide(script + "\n" + code, store)
        done = subprocess.run(
            ["bash", "-euxo", "pipefail", "-c", script],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=120,
            check=False,
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        return done.stdout

    return run


@pytest.fixture
def run_c(shell):
    def run(code):
        Path("program.c").write_text(code)
        flags = "-std=c11 -Wall -Wextra -Werror $(pkg-config --cflags --libs foveal) -lm"
        return shell(f"cc program.c {flags}; ./a.out", code)

    return run
