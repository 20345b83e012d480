"""Keeps Python's writes from passing through a link, where the tree was too large to copy."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

from .job import job

_PATHS_CHANGED = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2}


def copy_before_writing(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook."""
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        path = _in_copy(arguments[0])
        if path is not None and (source := _cut(path)) and not arguments[2] & os.O_TRUNC:
            shutil.copyfile(source, path)
    elif event in _PATHS_CHANGED:
        for name in arguments[: _PATHS_CHANGED[event]]:
            _in_copy(name)


def _in_copy(name: Any) -> Path | None:
    """The path, if it is in the copy, once each linked folder above it is a folder of links."""
    path = None if isinstance(name, int) else Path(os.path.abspath(os.fsdecode(name)))
    if path is None or not path.is_relative_to(job.copy):
        return None
    for folder in reversed(path.parents):
        if folder.is_relative_to(job.copy) and folder.is_dir() and (source := _cut(folder)):
            folder.mkdir()
            for entry in source.iterdir():
                (folder / entry.name).symlink_to(entry)
    return path


def _cut(path: Path) -> Path | None:
    """Remove a link into the user's tree, and say where it led."""
    source = path.resolve()
    if not path.is_symlink() or not source.is_relative_to(job.root):
        return None
    if source.is_relative_to(job.copy):
        return None
    path.unlink()
    return source
