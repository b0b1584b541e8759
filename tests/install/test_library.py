"""The C libraries, as `meson install` and the Debian package lay them out."""

import re
import shutil
import sys
from pathlib import Path

import footage
import pytest
from newcomer import EXAMPLES, SOURCE, attempt, run, run_for_bytes

LIBRARIES = ["libfoveal", "libfoveal-xml"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
READS_XML = """
#include <foveal/cascade_xml.h>
int main(void) { fov_cascade *model; return fov_cascade_load_any("absent", &model) != FOV_ERR_IO; }
"""


@pytest.fixture(scope="module")
def libdir(prefix):
    (library,) = prefix.glob("lib/*/libfoveal.so")
    return library.parent


def flags(prefix, libdir, *arguments):
    moved = f"--define-variable=prefix={prefix}"
    command = ("pkg-config", moved, "--cflags", "--libs", *arguments)
    return run(*command, PKG_CONFIG_PATH=libdir / "pkgconfig").split()


def needed(binary):
    return re.findall(r"NEEDED +(\S+?)\.so", run("objdump", "--private-headers", binary))


def symbols(library, which):
    return set(run("nm", which, "--defined-only", "--just-symbols", library).split())


def assert_enlarges(program, **variables):
    rgb, side = footage.small_clip()[..., ::-1], str(footage.SIDE // 4)
    large = run_for_bytes(program, side, side, stdin=rgb.tobytes(), **variables)
    footage.assert_beats_bicubic(footage.as_clip(large)[..., ::-1])


def test_the_example_builds_through_pkg_config(prefix, libdir):
    run("cc", *STRICT, EXAMPLES / "c/enlarge.c", *flags(prefix, libdir, "foveal"), "-o", "enlarge")
    assert "libfoveal" in needed("enlarge")
    assert_enlarges("./enlarge", LD_LIBRARY_PATH=libdir)


def test_the_example_builds_through_cmake(prefix):
    run("cmake", "-S", EXAMPLES / "c", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert_enlarges("build/enlarge")


def test_the_static_libraries_link_through_pkg_config(prefix, libdir):
    Path("xml.c").write_text(READS_XML)
    for source, package in ((EXAMPLES / "c/enlarge.c", "foveal"), ("xml.c", "foveal-xml")):
        given = flags(prefix, libdir, "--static", package)
        archives = [re.sub(r"^-l(foveal.*)", r"-l:lib\1.a", flag) for flag in given]
        run("cc", source, *archives, "-o", package)
    assert_enlarges("./foveal")
    run("./foveal-xml")


def test_cmake_links_the_other_targets_and_refuses_a_newer_version(prefix):
    Path("xml.c").write_text(READS_XML)
    Path("CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        project(xml C)
        find_package(foveal 0.999 QUIET)
        if(foveal_FOUND)
          message(FATAL_ERROR "version 0.999 was found")
        endif()
        find_package(foveal REQUIRED)
        foreach(target xml xml-static)
          add_executable(${target} xml.c)
          target_link_libraries(${target} foveal::${target})
        endforeach()
    """)
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    run("build/xml")
    run("build/xml-static")
    assert "libfoveal" not in needed("build/xml-static")


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_is_versioned_and_defines_only_its_own_names(libdir, version, name):
    assert (libdir / f"{name}.so").resolve().name == f"{name}.so.{version}"
    soname = f"{name}.so.{version.split('.')[0]}"
    assert re.findall(r"SONAME +(\S+)", run("objdump", "-p", libdir / soname)) == [soname]
    for names in (symbols(libdir / soname, "-D"), symbols(libdir / f"{name}.a", "-g")):
        assert names
        assert not [each for each in names if not each.startswith("fov_")]


def test_the_core_needs_only_the_c_library(libdir):
    others = set(needed(libdir / "libfoveal.so")) - {"libc", "libm", "libdl", "libpthread"}
    assert all(name.startswith("ld-linux") for name in others)


@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++11")])
def test_each_header_compiles_alone(prefix, language, standard):
    headers = sorted(prefix.glob("include/foveal/*"))
    assert [each.name for each in headers] == sorted(
        each.name for each in SOURCE.glob("include/foveal/*.h")
    )
    options = ["-x", language, f"-std={standard}", f"-I{prefix}/include"]
    run("gcc", "-fsyntax-only", *STRICT, *options, *headers)


def test_c_plus_plus_links_to_every_export(prefix, libdir):
    names = sorted(set().union(*(symbols(libdir / f"{name}.so", "-D") for name in LIBRARIES)))
    addresses = ", ".join(f"(void *){name}" for name in names)
    Path("all.cc").write_text(
        "#include <foveal/foveal.h>\n#include <foveal/cascade_xml.h>\n"
        f"void *all[] = {{{addresses}}};\nint main() {{}}\n"
    )
    run("g++", "all.cc", *flags(prefix, libdir, "foveal-xml"))


def test_the_abi_is_that_of_the_baseline(libdir):
    run(sys.executable, SOURCE / "packaging/abi.py", "check", libdir)


@pytest.mark.parametrize(
    ("header", "old", "new", "reported"),
    [
        ("detect.h", "float score;", "double score;", "score"),
        ("base.h", "FOV_ERR_IO,", "FOV_ERR_NEW, FOV_ERR_IO,", "FOV_ERR_IO"),
        ("device.h", "set_threads(int count", "set_threads(int count, int", "fov_cpu_set_threads"),
    ],
)
def test_the_abi_check_sees_a_break(libdir, header, old, new, reported):
    for folder in ("include", "packaging"):
        shutil.copytree(SOURCE / folder, folder)
    run(sys.executable, "packaging/abi.py", "renew", libdir)
    path = Path("include/foveal", header)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    result = attempt(sys.executable, "packaging/abi.py", "check", libdir)
    assert result.returncode == 1
    assert reported in result.stdout.decode()


def test_the_package_names_what_it_needs(deb):
    depends = run("dpkg-deb", "--field", deb, "Depends")
    assert {"libavcodec", "libc", "libexpat", "zlib"} <= set(re.findall("[a-z]+", depends))
    assert "foveal" not in depends
