"""Replaces files so that a reader, or a crash, meets either the old bytes or the new."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from numbafix.model import NumbafixError


def staged(file: Path) -> Path:
    """Where the next content of `file` waits. Beside it, since a rename cannot cross disks."""
    return file.with_name(f".{file.name[-200:]}.numbafix")


def write_new(file: Path, data: bytes, mode: int = 0o666) -> None:
    file.unlink(missing_ok=True)
    with open(file, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def stage(file: Path, data: bytes) -> None:
    """Do all that needs space, so that `commit` is unlikely to fail."""
    if not file.exists():
        write_new(staged(file), data)
        return
    write_new(staged(file), data, 0o600)
    status = file.stat()
    if sys.platform != "win32":
        with contextlib.suppress(PermissionError):
            os.chown(staged(file), status.st_uid, status.st_gid)
    shutil.copystat(file, staged(file))
    os.utime(staged(file))  # Python's and Numba's caches go by the time of the last change.


def commit(file: Path) -> None:
    if not _keeps_hard_links(file):
        os.replace(staged(file), file)
        return
    with open(file, "r+b", buffering=0) as stream:
        data = memoryview(staged(file).read_bytes())
        staged(file).unlink()  # frees the space that the write may need
        while data:
            data = data[stream.write(data) :]
        stream.truncate()
        os.fsync(stream.fileno())


def replace(file: Path, data: bytes) -> None:
    try:
        stage(file, data)
        commit(file)
    finally:
        staged(file).unlink(missing_ok=True)


def _keeps_hard_links(file: Path) -> bool:
    """A rename would part the file from its other names.

    That is wanted for an installed package: uv and conda link those to a cache that all share.
    """
    if not file.exists() or file.stat().st_nlink == 1:
        return False
    return not any(next(folder.glob("*.dist-info"), None) for folder in file.parents)


@contextlib.contextmanager
def locked(file: Path) -> Iterator[None]:
    """Hold a lock that the system releases when the process ends, however it does."""
    with open(file, "ab") as stream:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise NumbafixError(
                "Another numbafix is writing to this project. Nothing was changed; "
                "try again when it has finished."
            ) from None
        except OSError:
            pass  # Some cluster file systems have no locks. Changed files are still noticed.
        yield
