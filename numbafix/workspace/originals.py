"""Reads the source files of an earlier state of the project: a folder or a Git revision."""

import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.workspace import discovery
from numbafix.workspace.journal import Journal
from numbafix.workspace.project import ProjectFiles


def read_originals(project: ProjectFiles, paths: Sequence[Path], against: str) -> dict[str, bytes]:
    """Every source file that the project had in that state, by its path in the project."""
    current = {path: document.data for path, document in project.documents.items()}
    if not os.path.isdir(against):
        files, opaque = _from_git(project.root, against)
        return {p: data for p, data in current.items() if f"{p}/".startswith(opaque)} | files
    folder = Path(against).resolve()
    files = {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in discovery.walk(folder, folder, _raise)
    }
    if folder == Journal(project.root).originals:  # holds only the files that the fix changed
        return current | files
    # The folder may be the twin of the root, or of any folder down to the one that was named.
    shared = Path(os.path.commonpath(paths))
    twins = [f for f in (shared, *shared.parents) if f.is_relative_to(project.root) and f.is_dir()]
    twin = max(twins, key=lambda f: sum((f / name).is_file() for name in files))
    if not any((twin / name).is_file() for name in files):
        raise NumbafixError(f"{against} has no source file in common with the project.")
    outside = {p: d for p, d in current.items() if not (project.root / p).is_relative_to(twin)}
    return outside | {project.relative(twin / name): data for name, data in files.items()}


def _raise(error: OSError) -> None:
    raise error


def _from_git(root: Path, revision: str) -> tuple[dict[str, bytes], tuple[str, ...]]:
    """The revision's source files, and the links and submodules whose content it does not hold."""
    try:
        tree = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except NumbafixError as error:
        saved = Journal(root).originals
        example = f", such as {os.path.relpath(saved)} for the last fix" if saved.is_dir() else ""
        cause = " (there is no repository)" if "not a git repo" in str(error) else f" ({error})"
        raise NumbafixError(
            f"{revision} is neither a folder nor a Git revision of {root}{cause}.\n"
            f"Name the original with --against{example}."
        ) from None
    blobs, opaque = {}, []
    for entry in filter(None, _git(root, "ls-tree", "-rz", tree.decode().strip()).split(b"\0")):
        details, _, name = entry.partition(b"\t")
        mode, _, digest = details.split()
        path = os.fsdecode(name)
        if not mode.startswith(b"100"):
            opaque.append(f"{path}/")
        elif path.endswith(discovery.SUFFIXES):
            blobs[path] = digest
    stream = io.BytesIO(_git(root, "cat-file", "--batch", request=b"\n".join(blobs.values())))
    files = {path: stream.read(int(stream.readline().split()[2]) + 1)[:-1] for path in blobs}
    return files, tuple(opaque)


def _git(root: Path, *arguments: str, request: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, input=request, capture_output=True)
    except FileNotFoundError:
        raise NumbafixError("Git is not installed") from None
    if done.returncode:
        raise NumbafixError(done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout
