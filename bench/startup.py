"""What a new process pays for `import foveal` and for its first calls, with a warm kernel cache.

    python bench/startup.py [DEVICE]...

Each figure is the median of several processes, in milliseconds. NumPy is imported beforehand, and
a GPU's driver is started beforehand, up to a context. On a GPU a call uploads, blurs and downloads.
OpenCL shares no context, so its first call includes making one: "context" is what the driver takes
for one more.
"""

import argparse
import ast
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

COLUMNS = ("import numpy", "import foveal", "driver", "context", "first call", "second call")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="*", default=["cpu"])
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()

    print(f"{'':10}", *(f"{column:>14}" for column in COLUMNS))
    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode, which a build folder may lack.
        variables = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        for device in options.devices:
            command = [sys.executable, str(Path(__file__).with_name("startup_child.py")), device]
            _, *runs = (  # The first fills the caches.
                ast.literal_eval(subprocess.check_output(command, env=variables, text=True))
                for _ in range(1 + options.runs)
            )
            medians = (statistics.median(run.get(column, 0) for run in runs) for column in COLUMNS)
            print(f"{device:10}", *(f"{median:14.1f}" for median in medians))


if __name__ == "__main__":
    main()
