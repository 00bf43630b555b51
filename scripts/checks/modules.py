"""Fails if a module includes the header of one that its line in CMakeLists.txt does not name.

Usage: scripts/check modules [SOURCE_FOLDER]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def violations(root: Path) -> Iterator[str]:
    lines = re.findall(r"^reconcile_module\((\w+)([^)]*)\)", (root / "CMakeLists.txt").read_text(), re.MULTILINE)
    earlier: set[str] = set()
    for module, arguments in lines:
        named = set(arguments.partition("LIBRARIES")[0].partition("USES")[2].split())
        # The order keeps out cycles.
        yield from (f"CMakeLists.txt: {module} names {other}, which is not above it" for other in named - earlier)
        earlier.add(module)
        for path in sorted([*root.glob(f"src/{module}/*.[ch]*"), *root.glob(f"include/reconcile/{module}/*.h")]):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                found = re.match(r'\s*#\s*include\s*["<](?:reconcile|\.\.)/([^/]+)/', line)
                if found and found[1] not in {module, *named}:
                    yield f"{path.relative_to(root)}:{number}: {module} includes {found[1]}, and does not name it"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2])) or None)
