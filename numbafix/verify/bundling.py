"""The part of numbafix that emitted tests need, as source under another package name."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from numbafix.model import SUPPORT

_PACKAGE = Path(__file__).parent.parent


def support_files() -> Iterator[tuple[str, bytes]]:
    needed = [_PACKAGE / "verify" / "emitted.py", *sorted(_PACKAGE.glob("runtime/**/*.py"))]
    for path in needed:
        text = path.read_text(encoding="utf-8")
        needed += [found for found in dict.fromkeys(_imported(text)) if found not in needed]
        yield _name(path), re.sub(r"\bfrom numbafix\b", f"from {SUPPORT}", text).encode()
    # The packages' own faces would import the rest of numbafix.
    for face in sorted({path.with_name("__init__.py") for path in needed} - {*needed}):
        yield _name(face), b'"""Support for the tests beside it."""\n'


def _name(path: Path) -> str:
    return f"{SUPPORT}/{path.relative_to(_PACKAGE).as_posix()}"


def _imported(text: str) -> Iterator[Path]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("numbafix."):
            source = _PACKAGE.joinpath(*str(node.module).split(".")[1:])
            modules = (source, *(source / alias.name for alias in node.names))
            yield from filter(Path.is_file, (module.with_suffix(".py") for module in modules))
