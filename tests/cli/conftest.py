import os
import subprocess
from pathlib import Path

import clips
import pytest
import signs


class Command:
    """The foveal binary under test."""

    def __init__(self, path):
        self.path = path

    def run(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run([self.path, *map(str, arguments)], check=False, **options)

    def succeeds(self, subcommand, *arguments, **options):
        """Runs it on the CPU, expects silent success, and returns standard output."""
        done = self.run(subcommand, "-q", "--device", "cpu", *arguments, **options)
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return done.stdout

    def superres(self, *arguments, **options):
        return self.succeeds("superres", *arguments, **options)

    def calc(self, *arguments, **options):
        return self.succeeds("calc", *arguments, **options)

    def detect(self, *arguments, **options):
        """The rows of the CSV on standard output."""
        return signs.parse(self.succeeds("detect", *arguments, **options))

    def refuses(self, *arguments, saying, status=1, **options):
        """Expects one line that names the cause, and the current folder as it was."""
        before = folder_contents()
        done = self.run(*arguments, **options)
        lines = done.stderr.decode().splitlines()
        assert len(lines) == 1, lines
        assert lines[0].startswith("foveal: ")
        assert saying in lines[0]
        assert done.returncode == status
        assert folder_contents() == before


def folder_contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(scope="session")
def command():
    path = os.environ.get("FOVEAL_COMMAND")
    if not path:
        pytest.skip("FOVEAL_COMMAND does not name the foveal binary")
    return Command(Path(path).resolve())


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """clips.scene() as a lossless file, for tests that need any clip."""
    return clips.write(tmp_path_factory.mktemp("shared") / "in.mkv")


@pytest.fixture(scope="session")
def lessons(tmp_path_factory):
    """A folder to train on, with train.csv, train/ and neg/."""
    return signs.write_lessons(tmp_path_factory.mktemp("lessons"))


@pytest.fixture(scope="session")
def model(command, lessons):
    """A model that finds signs."""
    command.succeeds("train", *signs.training(lessons), "--trees", 64, "-o", lessons / "signs.fovc")
    return lessons / "signs.fovc"


@pytest.fixture(autouse=True)
def _in_empty_folder(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
