"""Finds the interpreter for the user's code and what it has installed, without running it."""

import base64
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.options import Version
from numbafix.workspace.document import text_if_readable

_IN_PROJECT = (".venv", "venv", "env", ".conda", ".pixi/envs/default")
_LIBRARIES = (
    "lib/python*/site-packages",
    "Lib/site-packages",
    "lib/python*/dist-packages",
    "local/lib/python*/dist-packages",
)
# pre-commit, pipx and uv leave one of these in an environment that they made for a tool alone.
_OF_A_TOOL = (".install_state_v*", "pipx_metadata.json", "uv-receipt.toml", "../../archive-v0")


@dataclass(frozen=True)
class Environment:
    python: str
    is_projects: bool = True  # If not, it is only numbafix's own, and says nothing of the user's.

    def installed(self, package: str) -> Version | None:
        pattern = re.compile(rf"{package}-(\d+)\.(\d+).*\.(dist|egg)-info")
        for folder in _libraries(self.python):
            for entry in folder.glob(f"{package}-*-info"):
                if match := pattern.fullmatch(entry.name):
                    return int(match[1]), int(match[2])
        return None


def find_environment(root: Path, wanted: str | None = None) -> Environment:
    """`wanted`, or the project's or the active environment if it has Numba, or else our own."""
    if wanted:
        wanted = os.path.expanduser(wanted)  # A shell leaves `--python=~/env` as it is.
        found = _interpreter(Path(wanted)) if os.path.isdir(wanted) else shutil.which(wanted)
        if not found:
            raise NumbafixError(f"{wanted} is neither a Python interpreter nor an environment.")
        # Not resolved: a link is what makes it an environment's.
        return Environment(_behind_shim(os.path.abspath(found), root))
    for python in _candidates(root):
        if not _belongs_to_a_tool(python) and Environment(python).installed("numba"):
            return Environment(python)
    return Environment(sys.executable, is_projects=False)


def _candidates(root: Path) -> Iterator[str]:
    yield from filter(None, map(_interpreter, _prefixes(root)))
    for folder in filter(os.path.isabs, os.get_exec_path()):
        python = shutil.which("python", path=folder) or shutil.which("python3", path=folder)
        if python and not _belongs_to_a_tool(python):  # pre-commit puts its own in front
            yield _behind_shim(python, root)
            return


def _prefixes(root: Path) -> Iterator[Path]:
    workspaces = (f for f in root.parents if "tool.uv.workspace" in _pyproject(f))
    home = next(workspaces, root)
    if chosen := os.environ.get("UV_PROJECT_ENVIRONMENT"):
        yield home / chosen
    yield from (folder / name for folder in (root, home) for name in _IN_PROJECT)
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if prefix := os.environ.get(variable):
            yield Path(prefix).absolute()
    if (root / "poetry.lock").exists():  # Poetry names the environment after the project's place.
        digest = hashlib.sha256(os.fsencode(os.path.normcase(root))).digest()
        mark = base64.urlsafe_b64encode(digest).decode()[:8]
        for cache in ("~/.cache", "~/Library/Caches"):
            folder = Path(os.path.expanduser(cache), "pypoetry/virtualenvs")
            yield from sorted(folder.glob(f"*-{mark}-py*"))


def _pyproject(folder: Path) -> str:
    return text_if_readable(folder / "pyproject.toml")


def _belongs_to_a_tool(python: str) -> bool:
    prefix = Path(python).parent.parent
    return any(any(prefix.glob(marker)) for marker in _OF_A_TOOL)


def _behind_shim(python: str, root: Path) -> str:
    """The interpreter that pyenv's shim would start in the project."""
    pyenv = Path(python).parent.parent
    if Path(python).parent.name != "shims":
        return python
    files = [*(folder / ".python-version" for folder in (root, *root.parents)), pyenv / "version"]
    choices = [os.environ.get("PYENV_VERSION", "").replace(":", " "), *map(text_if_readable, files)]
    names = next(filter(None, (re.sub("#.*", "", choice).split() for choice in choices)), [])
    installed = list((pyenv / "versions").glob("*"))
    for name in names:  # `3.11` stands for the newest `3.11.*`
        matching = [folder for folder in installed if f"{folder.name}.".startswith(f"{name}.")]
        if matching:
            return _interpreter(max(matching, key=lambda f: (len(f.name), f.name))) or python
    return python


def _interpreter(prefix: Path) -> str | None:
    candidates = (prefix / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((str(file) for file in candidates if os.path.isfile(file)), None)


def _libraries(python: str) -> list[Path]:
    if python == sys.executable:
        return [Path(entry) for entry in sys.path if entry]
    prefixes = [Path(python).parent, Path(python).parent.parent]
    configuration = text_if_readable(prefixes[1] / "pyvenv.cfg")
    if not configuration or "site-packages = true" in configuration:
        prefixes.append(Path(python).resolve().parent.parent)
    return [folder for p in prefixes for pattern in _LIBRARIES for folder in p.glob(pattern)]
