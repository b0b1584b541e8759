"""Write a file's bytes as the C array NAME, and their count as NAME_size.

Usage: embed_bytes.py NAME INPUT OUTPUT
"""

import sys
from pathlib import Path


def main() -> None:
    name, source, output = sys.argv[1:]
    data = Path(source).read_bytes()
    lines = [",".join(map(str, data[at : at + 32])) + "," for at in range(0, len(data), 32)]
    code = [
        "#include <stddef.h>",
        "#include <stdint.h>",
        f"const uint8_t {name}[] = {{",
        *lines,
        "};",
        f"const size_t {name}_size = sizeof {name};",
    ]
    Path(output).write_text("\n".join(code) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
