"""Running commands as someone who has only just installed Foveal."""

import os
import shlex
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
EXAMPLES = SOURCE / "examples"
MESON_FLAGS = shlex.split(os.environ.get("MESON_FLAGS", ""))
LEADS_TO_THE_CHECKOUT = ("FOVEAL_", "LD_LIBRARY_PATH", "PYTHONPATH")


def attempt(*command, stdin=b"", **variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(LEADS_TO_THE_CHECKOUT)}
    environment = kept | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, input=stdin, env=environment, capture_output=True, timeout=1800)


def run_for_bytes(*command, **options):
    result = attempt(*command, **options)
    if result.returncode != 0:
        said = (result.stdout + result.stderr).decode(errors="replace")[-6000:]
        raise AssertionError(f"{command} ended with status {result.returncode}:\n{said}")
    return result.stdout


def run(*command, **options):
    return run_for_bytes(*command, **options).decode()
