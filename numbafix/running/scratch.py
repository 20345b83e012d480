"""A copy of the user's tree, of bounded size, with some files replaced."""

import os
import shutil
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.running.runner import Limits

Files = Mapping[str, bytes | None]  # by root-relative path; None is a file that does not exist

_LEFT_OUT = frozenset({".git", ".hg", ".svn", "__pycache__", ".numbafix", ".hypothesis"})
_CACHES = frozenset({".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox", ".nox"})


@dataclass
class Copy:
    root: Path
    target: Path
    bytes_left: int
    files_left: int
    linked: int = 0  # data files that were linked, for want of room

    def fill(self) -> None:
        pending = deque([Path()])  # breadth first: what is near the top matters most
        while pending:
            folder = pending.popleft()
            (self.target / folder).mkdir()
            try:
                entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
            except OSError:
                continue  # the command could not read it either
            for entry in entries:
                if entry.name in _LEFT_OUT | _CACHES or self.target.is_relative_to(entry.path):
                    continue
                if entry.is_symlink():
                    self._link(folder / entry.name)
                elif entry.is_dir() and is_foreign(Path(entry.path)):
                    os.symlink(entry.path, self.target / folder / entry.name)
                elif entry.is_dir():
                    pending.append(folder / entry.name)
                elif entry.is_file():
                    self._file(entry, self.target / folder / entry.name)

    def _link(self, path: Path) -> None:
        real = Path(os.path.realpath(self.root / path))
        inside = real.is_relative_to(self.root)
        os.symlink(
            self.target / real.relative_to(self.root) if inside else real, self.target / path
        )

    def _file(self, entry: os.DirEntry[str], copy: Path) -> None:
        status = entry.stat()
        if not entry.name.endswith(".py"):
            if status.st_size > self.bytes_left or self.files_left <= 0:
                self.linked += 1
                os.symlink(entry.path, copy)
                return
            self.bytes_left -= status.st_size
            self.files_left -= 1
        if os.access(entry.path, os.R_OK):
            shutil.copyfile(entry.path, copy)
            copy.chmod(status.st_mode | 0o600)

    def overlay(self, files: Files) -> None:
        for name, data in files.items():
            path = self.target / name
            if not path.parent.resolve().is_relative_to(self.target):
                raise NumbafixError(f"{name} lies behind a link that leaves the project")
            if path.is_symlink() and path.resolve().is_relative_to(self.target):
                path = path.resolve()
            mode = path.stat().st_mode if path.exists() else 0o644
            path.unlink(missing_ok=True)  # it may be a link into the user's tree
            if data is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                path.chmod(mode)


def is_foreign(folder: Path) -> bool:
    """Whether a folder holds installed packages, and none of the project."""
    markers = (folder / "pyvenv.cfg", folder / "conda-meta")
    return folder.name == "node_modules" or any(map(os.path.exists, markers))


def copy_tree(root: Path, target: Path, files: Files, limits: Limits) -> Copy:
    copy = Copy(root, target, limits.copy_bytes, limits.copy_files)
    try:
        copy.fill()
        copy.overlay(files)
    except OSError as error:
        raise NumbafixError(f"cannot copy {root} to a temporary folder: {error}") from error
    return copy
