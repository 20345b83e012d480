"""Finds the interpreter for the user's code and the versions it has, without running it."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.options import Target, Version

_LIBRARIES = (
    "lib/python*/site-packages",
    "Lib/site-packages",
    "lib/python*/dist-packages",
    "local/lib/python*/dist-packages",
)


def find_python(root: Path, wanted: str | None = None) -> str:
    """`wanted`, or the project's or the active environment if it has Numba, or else our own."""
    if wanted:
        wanted = os.path.expanduser(wanted)  # A shell leaves `--python=~/env` as it is.
        found = _interpreter(Path(wanted)) if os.path.isdir(wanted) else shutil.which(wanted)
        if not found:
            raise NumbafixError(f"{wanted} is neither a Python interpreter nor an environment.")
        return os.path.abspath(found)  # not resolved: a link is what makes it an environment's
    for prefix in _environments(root):
        if (python := _interpreter(prefix)) and _installed("numba", _libraries(python)):
            return python
    return sys.executable


def find_target(python: str, numba: Version | None = None) -> Target:
    libraries, newest = _libraries(python), Target()
    return Target(
        numba=numba or _installed("numba", libraries) or newest.numba,
        numpy=_installed("numpy", libraries) or newest.numpy,
    )


def _environments(root: Path) -> Iterator[Path]:
    yield from (root / name for name in (".venv", "venv", "env", ".conda", ".pixi/envs/default"))
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if prefix := os.environ.get(variable):
            yield Path(prefix).absolute()


def _interpreter(prefix: Path) -> str | None:
    candidates = (prefix / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((str(file) for file in candidates if os.path.isfile(file)), None)


def _libraries(python: str) -> list[Path]:
    if python == sys.executable:
        return [Path(entry) for entry in sys.path if entry]
    prefixes = [Path(python).parent, Path(python).parent.parent]
    configuration = prefixes[1] / "pyvenv.cfg"
    if not configuration.is_file() or "site-packages = true" in configuration.read_text("latin-1"):
        prefixes.append(Path(python).resolve().parent.parent)
    return [folder for p in prefixes for pattern in _LIBRARIES for folder in p.glob(pattern)]


def _installed(package: str, libraries: list[Path]) -> Version | None:
    pattern = re.compile(rf"{package}-(\d+)\.(\d+).*\.(dist|egg)-info")
    for folder in libraries:
        for entry in folder.glob(f"{package}-*-info"):
            if match := pattern.fullmatch(entry.name):
                return int(match[1]), int(match[2])
    return None
