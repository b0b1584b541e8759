"""These tests check what `make wheel deb` left in dist/, from outside the checkout."""

import re

import pytest
from newcomer import SOURCE, run

pytest.register_assert_rewrite("footage")


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def version():
    return re.search(r"version: '(.*)'", (SOURCE / "meson.build").read_text())[1]


@pytest.fixture(scope="session")
def deb(version):
    (path,) = SOURCE.glob(f"dist/foveal_{version}_*.deb")
    return path


@pytest.fixture(scope="session")
def prefix(deb, tmp_path_factory):
    """What `meson install` gave, by way of the Debian package, and moved away from /usr."""
    root = tmp_path_factory.mktemp("root")
    run("dpkg-deb", "--extract", deb, root)
    return root / "usr"
