"""Runs every GPU kernel under Oclgrind, or under compute-sanitizer on a CUDA device.

The whole suite would take far too long there. So the C tests first list what each case launches,
and each kernel gets its largest cases within a budget of threads. Views reach the ends of their
buffers and the pool is off, so that the first byte past an image is an error.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

OCLGRIND_LIBRARY = os.environ.get("OCLGRIND_LIBRARY", "/usr/lib/oclgrind/liboclgrind-rt-icd.so")
CORES = len(os.sched_getaffinity(0))
UNOPTIMISED = "BUILD_OPTIONS=-Dalways_inline=noinline -cl-opt-disable"
# Threads past an image's edge work on the unfilled part of a tile. Oclgrind follows those values
# on, and would report any that reached an image, an address or a branch.
# It takes a call of fma for a branch.
HARMLESS = re.compile(
    r"Uninitialized value written to local memory.*\n(\t.*\n)+|\d+ warnings? generated\."
    r"|Controlflow depends on uninitialized value\n(\t.*\n){2}\t.*@_Z3fma.*\n(\t.*\n)+"
)
COMPILE_COST = 1000  # In threads.
# A BLAS's kernels are not ours to check, and CLBlast crashes Oclgrind as the process exits.
OPENS_A_BLAS = re.compile("gemm_by_a_blas|gemm_with_a_beta_of_zero")


@dataclass
class Case:
    name: str
    threads: Counter[str] = field(default_factory=Counter)  # By kernel.
    variants: set[tuple[str, str]] = field(default_factory=set)  # Kernel, and its source's hash.

    @property
    def cost(self) -> int:
        return self.threads.total() + COMPILE_COST * len({source for _, source in self.variants})


@dataclass
class Checker:
    backend: str
    prefix: list[str]  # Goes in front of the tests.
    budget: int
    variants: int
    jobs: int = CORES
    batch: int = 1  # Cases in one process.


def oclgrind(*settings: str, budget: int, variants: int) -> Checker:
    """It gets the 48 KB of local memory that CUDA has."""
    common = ["LOCAL_MEM_SIZE=49152", "MAX_ERRORS=10000000", "NUM_THREADS=1"]
    variables = [f"OCLGRIND_{setting}" for setting in (*common, *settings)]
    # The kernel cache's key does not hold Oclgrind's options.
    prefix = ["env", f"OCL_ICD_VENDORS={OCLGRIND_LIBRARY}", "FOVEAL_CACHE_DIR=", *variables]
    return Checker("opencl", prefix, budget, variants)


def compute_sanitizer(*tool: str, budget: int, variants: int) -> Checker:
    """Few processes, because they are slow to start, and those that share a GPU take turns."""
    options = ["--error-exitcode", "1", "--report-api-errors", "no", "--tool", *tool]
    return Checker("cuda", ["compute-sanitizer", *options], budget, variants, jobs=3, batch=20)


CHECKERS = {
    "oclgrind-races": oclgrind("DATA_RACES=1", budget=30_000, variants=3),
    # It takes an optimised kernel's vectors for undefined.
    "oclgrind-uninitialised": oclgrind("UNINITIALIZED=1", UNOPTIMISED, budget=1600, variants=1),
    # Padding keeps one buffer from starting where another ends.
    "memcheck": compute_sanitizer("memcheck", "--padding", "4096", budget=1_000_000, variants=4),
    "racecheck": compute_sanitizer("racecheck", budget=100_000, variants=2),
}


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def list_cases(tests: list[str], backend: str) -> list[Case]:
    cases: dict[str, Case] = {}
    listing = run([*tests, "--list-launches", "--target", backend])
    listing.check_returncode()
    launches = re.findall(r"^(\[.*\]) (\w+) (\w+) (\d+)$", listing.stdout, re.MULTILINE)
    for name, kernel, source, threads in launches:
        case = cases.setdefault(name, Case(name))
        case.threads[kernel] += int(threads)
        case.variants.add((kernel, source))
    if not cases:
        sys.exit(f"{listing.stdout}No case launches a kernel on {backend}")
    return [case for case in cases.values() if not OPENS_A_BLAS.search(case.name)]


def choose(cases: list[Case], kernel: str, checker: Checker, chosen: list[Case]) -> None:
    """Adds cases for a kernel, each with a variant that is new, and of another test if possible."""
    reaching = [case for case in cases if kernel in case.threads]
    affordable = [case for case in reaching if case.cost <= checker.budget]
    affordable = affordable or [min(reaching, key=lambda case: case.cost)]
    while len(taken := [case for case in chosen if kernel in case.threads]) < checker.variants:
        seen = {variant for case in taken for variant in case.variants}
        tests = Counter(case.name.split()[1] for case in taken)
        fresh = [case for case in affordable if any(k == kernel for k, _ in case.variants - seen)]
        if not fresh:
            return
        chosen.append(max(fresh, key=lambda c: (-tests[c.name.split()[1]], c.threads[kernel])))


def check(command: list[str], names: str) -> bool:
    start = time.monotonic()
    result = run([*command, "--cases", names])
    if "OCLGRIND FATAL ERROR" in result.stderr:  # It lacks some of what the optimiser makes.
        result = run(["env", f"OCLGRIND_{UNOPTIMISED}", *command, "--cases", names])
    findings = HARMLESS.sub("", result.stderr).strip()  # Oclgrind only prints what it finds.
    clean = result.returncode == 0 and not findings
    verdict = "clean" if clean else f"FAILED\n{result.stdout[:3000]}{findings[:3000]}"
    print(f"{names} {time.monotonic() - start:.0f} s: {verdict}", flush=True)
    return clean


def check_all(tests: list[str], checker: Checker, only: str) -> bool:
    command = checker.prefix + tests
    cases = list_cases(tests if checker.backend == "cuda" else command, checker.backend)
    reach = Counter(kernel for case in cases for kernel in case.threads)
    kernels = [kernel for kernel in sorted(reach, key=reach.__getitem__) if re.search(only, kernel)]
    chosen: list[Case] = []
    for kernel in kernels:
        choose(cases, kernel, checker, chosen)
    chosen.sort(key=lambda case: case.cost)
    print(f"{len(chosen)} of {len(cases)} cases reach {len(kernels)} kernels. Each is run by:")
    print(shlex.join([*command, "--cases", "[CASE]"]), flush=True)

    def in_batches(count: int) -> list[str]:
        return ["".join(case.name for case in chosen[i::count]) for i in range(count)]

    if checker.backend == "cuda":  # Every core fills the kernel cache first.
        with ThreadPoolExecutor(CORES) as pool:
            pool.map(run, ([*tests, "--compile-only", "--cases", x] for x in in_batches(CORES)))
    batches = in_batches(-(-len(chosen) // checker.batch))
    with ThreadPoolExecutor(checker.jobs) as pool:
        results = list(pool.map(partial(check, command), batches))
    print(f"{results.count(True)} runs were clean, {results.count(False)} failed")
    return bool(results) and all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checker", choices=CHECKERS)
    parser.add_argument("tests", help="the foveal-tests program")
    parser.add_argument("--kernels", default="", help="a pattern for their names")
    parser.add_argument("--variants", type=int, help="cases for each kernel")
    parser.add_argument("--budget", type=int, help="threads in a case")
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()
    checker = CHECKERS[arguments.checker]
    checker.variants = arguments.variants or checker.variants
    checker.budget = arguments.budget or checker.budget
    tests = [arguments.tests, "--tight", "--seed", arguments.seed]
    return 0 if check_all(tests, checker, arguments.kernels) else 1


if __name__ == "__main__":
    sys.exit(main())
