"""A copy of the user's tree, of bounded size, with some files replaced."""

import contextlib
import heapq
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.running.runner import Runner

Files = Mapping[str, bytes | None]  # by root-relative path; None is a file that does not exist

_LEFT_OUT = frozenset(
    {".git", ".hg", ".svn", "__pycache__", ".numbafix", ".hypothesis"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox", ".nox"}
)


@dataclass
class Copy:
    root: Path
    target: Path
    bytes_left: int
    entries_left: int
    needed: set[Path]  # folders that have to be real ones
    linked: int = 0  # files and folders that were linked, for want of room

    def fill(self) -> None:
        pending = [_priority(self.root, Path())]
        while pending:
            folder = heapq.heappop(pending)[-1]
            if self.entries_left <= 0 and folder not in self.needed:
                self.linked += 1
                os.symlink(self.root / folder, self.target / folder)
                continue
            (self.target / folder).mkdir()
            for entry in self._entries(folder):
                self.entries_left -= 1
                if entry.is_symlink():
                    self._link(folder / entry.name)
                elif entry.is_dir() and is_foreign(Path(entry.path)):
                    os.symlink(entry.path, self.target / folder / entry.name)
                elif entry.is_dir():
                    heapq.heappush(pending, _priority(self.root, folder / entry.name))
                elif entry.is_file():
                    with contextlib.suppress(FileNotFoundError, PermissionError):
                        self._file(entry, self.target / folder / entry.name)

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
        except OSError:
            return []  # the command could not read it either
        ours = str(self.target) + os.sep  # the root may be the folder of temporary files
        return [
            e for e in entries if e.name not in _LEFT_OUT and not ours.startswith(e.path + os.sep)
        ]

    def _link(self, path: Path) -> None:
        real = Path(os.path.realpath(self.root / path))
        inside = real.is_relative_to(self.root)
        os.symlink(
            self.target / real.relative_to(self.root) if inside else real, self.target / path
        )

    def _file(self, entry: os.DirEntry[str], copy: Path) -> None:
        status = entry.stat()
        if not entry.name.endswith(".py"):
            if status.st_size > self.bytes_left or self.entries_left <= 0:
                self.linked += 1
                os.symlink(entry.path, copy)
                return
            self.bytes_left -= status.st_size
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


def _priority(root: Path, folder: Path) -> tuple[bool, bool, int, Path]:
    """Packages are copied first, then what is near the top, and hidden folders last."""
    hidden = any(part.startswith(".") for part in folder.parts)
    return hidden, not os.path.exists(root / folder / "__init__.py"), len(folder.parts), folder


def is_foreign(folder: Path) -> bool:
    """Whether a folder holds installed packages, and none of the project."""
    markers = (folder / "pyvenv.cfg", folder / "conda-meta")
    return folder.name == "node_modules" or any(map(os.path.exists, markers))


def copy_tree(runner: Runner, target: Path, files: Files) -> Copy:
    root, limits = runner.root.resolve(), runner.limits
    needed = {folder for name in (*files, f"{runner.folder}/_") for folder in Path(name).parents}
    copy = Copy(root, target, limits.copy_bytes, limits.copy_entries, needed)
    try:
        copy.fill()
        copy.overlay(files)
    except OSError as error:
        raise NumbafixError(f"cannot copy {root} to a temporary folder: {error}") from error
    return copy


def linked_note(count: int) -> str:
    return f"the temporary copy was full, so {count} of the files and folders were linked instead"
