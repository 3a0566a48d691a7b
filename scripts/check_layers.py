"""Fail if a folder includes one that the table in docs/architecture.md does not let it use.

It also fails if two headers define a type of one name, since the linker would mix up their members without a word.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def read_table() -> dict[str, list[str]]:
    """Each folder, and the others that it may use."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    section = page.partition("\n## Folders\n")[2].partition("\n#")[0]
    rows = re.findall(r"^\| `(\S+/)` \|.*\|(.*)\|$", section, re.MULTILINE)
    return {folder: re.findall(r"`(\S+/)`", uses) for folder, uses in rows}


def breaches(table: dict[str, list[str]]) -> Iterator[str]:
    def layer_of(path: str) -> str:
        return max((folder for folder in table if path.startswith(folder)), key=len, default=path)

    for source in sorted({path for folder in table for path in (ROOT / folder).rglob("*") if path.is_file()}):
        name = source.relative_to(ROOT).as_posix()
        layer = layer_of(name)
        for included in re.findall(r'^#include "(.+)"', source.read_text(encoding="utf-8"), re.MULTILINE):
            if layer_of(included) not in (layer, *table[layer]):
                yield f"{name}: {layer} may not include {included}"


def clashes(table: dict[str, list[str]]) -> Iterator[str]:
    homes: dict[str, Path] = {}
    for header in sorted({path for folder in table for path in (ROOT / folder).rglob("*.h")}):
        space = ""
        for line in header.read_text(encoding="utf-8").splitlines():
            if opened := re.match(r"namespace ([\w:]+) \{", line):
                space = opened[1]
            elif defined := re.match(r"(?:struct|class|enum class) (\w+)(?: final)? [{:]", line):
                home = homes.setdefault(f"{space}::{defined[1]}", header)
                if home != header:
                    yield f"{header.relative_to(ROOT)}: {defined[1]} is also defined in {home.relative_to(ROOT)}"


def main() -> None:
    table = read_table()
    problems = [*breaches(table), *clashes(table)] if table else ["docs/architecture.md has no table of folders"]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
