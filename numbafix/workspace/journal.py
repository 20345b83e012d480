"""Writes a set of files whole or not at all, and keeps what `undo` needs to bring them back.

.numbafix/undo/journal.json    which files, in which groups, with digests of what was written
.numbafix/undo/before/         their earlier content, laid out as in the project
.numbafix/undo/unfinished      exists while the project's files are being replaced
.numbafix/kept/DIGEST/         earlier content that `undo` could not restore; never deleted
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.workspace import atomic

FOLDER = ".numbafix"
VERSION = 2  # 1 is the same, but for new files
Group = dict[str, list[str]]  # path: the digests of what numbafix may have left there
_NEW = "new"  # among those: there was no such file before


class ChangedOnDiskError(NumbafixError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{path} changed on disk while numbafix was working. "
            "Nothing was written; run the command again."
        )


@dataclass(frozen=True)
class Undone:
    restored: list[str]  # or removed, if they were new
    edited: list[str]  # changed since the fix, and so left alone
    held: list[str]  # left alone because they share a fix with an edited file
    kept: Path | None = None  # holds the earlier content of both kinds, for good


class Journal:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._folder = root / FOLDER / "undo"
        self._previous = root / FOLDER / "undo-previous"
        self._index = self._folder / "journal.json"
        self._unfinished = self._folder / "unfinished"
        self.originals = self._folder / "before"

    @classmethod
    def find(cls, start: Path) -> "Journal | None":
        """The journal of the nearest project that was ever fixed, unless it is used up."""
        roots = (folder for folder in (start, *start.parents) if (folder / FOLDER).is_dir())
        journal = cls(next(roots, start))
        return journal if journal._index.is_file() else None

    def require_finished(self) -> None:
        """Fail early, before a long run, where `write` would fail in the end."""
        if self._unfinished.exists():
            with self._locked():
                self._refuse_unfinished()

    def _refuse_unfinished(self) -> None:
        if self._unfinished.exists() and self._index.exists():
            raise NumbafixError(
                "An earlier fix was interrupted while it wrote. Run `numbafix undo` first."
            )

    def write(
        self,
        old: Mapping[str, bytes],
        new: Mapping[str, bytes],
        together: Iterable[Collection[str]] = (),
    ) -> None:
        """Store `new`, provided that those files still hold `old`.

        Each item of `together` names files that only work as a set, and so are undone as one.
        """
        with self._locked():
            self._refuse_unfinished()
            self._require_unchanged(old, new)
            shutil.rmtree(self._previous, ignore_errors=True)
            if self._folder.exists():
                self._folder.rename(self._previous)
            touched: list[str] = []
            try:
                self._record(old, new, together)
                for path, data in new.items():
                    with _naming(path):
                        atomic.stage(self.root / path, data)
                self._require_unchanged(old, new)
                for path in new:
                    touched.append(path)
                    with _naming(path):
                        atomic.commit(self.root / path)
            except BaseException:
                self._roll_back(old, new, touched)
                raise
            self._unfinished.unlink()
            shutil.rmtree(self._previous, ignore_errors=True)

    def expect(self, new: Mapping[str, bytes]) -> None:
        """Add files that are about to be written, as one group, to what `undo` takes back."""
        with self._locked():
            self._refuse_unfinished()
            groups = self._groups() if self._index.exists() else []
            known = {path: digests for group in groups for path, digests in group.items()}
            for path in new.keys() & known.keys():
                now = _content(self.root / path)
                if now not in (None, new[path]) and _digest(now) not in known[path]:
                    raise NumbafixError(f"{path} was edited since it was written. Move it away.")
            self._folder.mkdir(mode=0o700, exist_ok=True)
            added: Group = {}
            for path, data in new.items():
                if path in known:
                    known[path].append(_digest(data))
                elif (old := _content(self.root / path)) is None:
                    added[path] = [_NEW, _digest(data)]
                else:
                    (self.originals / path).parent.mkdir(parents=True, exist_ok=True)
                    atomic.write_new(self.originals / path, old)
                    added[path] = [_digest(data)]
            self._write_index([*groups, added] if added else groups)

    def undo(self) -> Undone:
        with self._locked():
            result, left = Undone([], [], []), []
            for group in self._groups():
                if not self._restore(group, result):
                    left.append(group)
            if left:
                result = replace(result, kept=self._keep([*result.edited, *result.held]))
                self._write_index(left)
                self._unfinished.unlink(missing_ok=True)
            else:
                self._index.unlink()
                shutil.rmtree(self._folder)
            return result

    def _keep(self, paths: list[str]) -> Path | None:
        """The next fix replaces the journal, and the user may not have merged these by then."""
        saved = (path for path in sorted(paths) if (self.originals / path).exists())
        before = {path: (self.originals / path).read_bytes() for path in saved}
        if not before:
            return None
        folder = self.root / FOLDER / "kept" / _digest(repr(before).encode())[:8]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path, data in before.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            atomic.replace(folder / path, data)
        return folder

    def _restore(self, group: Group, result: Undone) -> bool:
        before = {
            path: None if _NEW in digests else (self.originals / path).read_bytes()
            for path, digests in group.items()
        }
        now = {path: _content(self.root / path) for path in group}
        changed = [path for path in group if now[path] != before[path]]
        edited = [path for path in changed if _digest(now[path]) not in group[path]]
        for path in group:
            atomic.staged(self.root / path).unlink(missing_ok=True)
        if edited:
            result.edited.extend(edited)
            result.held.extend(path for path in changed if path not in edited)
            return False
        for path in changed:
            if (data := before[path]) is None:
                self._remove(self.root / path)
            else:
                atomic.replace(self.root / path, data)
        result.restored.extend(changed)
        return True

    def _remove(self, file: Path) -> None:
        """With the folders that it leaves empty. The journal keeps the root from being one."""
        file.unlink()
        with contextlib.suppress(OSError):
            os.removedirs(file.parent)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        home = self.root / FOLDER
        try:
            if home.is_symlink() or self._folder.is_symlink():
                raise NumbafixError(f"{home} is or holds a link. Remove it and try again.")
            home.mkdir(exist_ok=True)
            if not _content(home / ".gitignore"):
                atomic.write_new(home / ".gitignore", b"*\n")
            with atomic.locked(home / "lock"):
                yield
        except OSError as error:
            raise NumbafixError(f"{error.filename or home}: {error.strerror}.") from None

    def _require_unchanged(self, old: Mapping[str, bytes], paths: Iterable[str]) -> None:
        for path in paths:
            if _content(self.root / path) != old[path]:
                raise ChangedOnDiskError(path)

    def _record(
        self,
        old: Mapping[str, bytes],
        new: Mapping[str, bytes],
        together: Iterable[Collection[str]],
    ) -> None:
        def digests(path: str) -> list[str]:
            # A file with hard links is overwritten and then cut to size; a kill may fall between.
            uncut = new[path] + old[path][len(new[path]) :]
            return sorted({_digest(new[path]), _digest(uncut)})

        with _naming(f"the undo journal in {FOLDER}"):
            self._folder.mkdir(mode=0o700)
            for path in new:
                (self.originals / path).parent.mkdir(parents=True, exist_ok=True)
                atomic.write_new(self.originals / path, old[path])
            self._unfinished.touch()
            self._write_index([{p: digests(p) for p in paths} for paths in _merged(new, together)])

    def _write_index(self, groups: list[Group]) -> None:
        atomic.replace(self._index, json.dumps({"version": VERSION, "groups": groups}).encode())

    def _groups(self) -> list[Group]:
        try:
            index = json.loads(self._index.read_bytes())
            if index["version"] not in (1, VERSION):
                raise NumbafixError(f"{self._index} is from another version of numbafix.")
            groups = [{path: list(sums) for path, sums in g.items()} for g in index["groups"]]
            for path in (path for group in groups for path in group):
                (self.root / path).resolve().relative_to(self.root)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise NumbafixError(
                f"{self._index} is damaged. The files from before the fix are in {self.originals}."
            ) from None
        return groups

    def _roll_back(self, old: Mapping[str, bytes], new: Iterable[str], touched: list[str]) -> None:
        for path in new:
            with contextlib.suppress(OSError):
                atomic.staged(self.root / path).unlink()
        try:
            for path in touched:
                if _content(self.root / path) != old[path]:
                    atomic.replace(self.root / path, old[path])
        except OSError as error:
            raise NumbafixError(
                f"Writing failed ({error.strerror}) with only some files changed. "
                "Remove the cause, then run `numbafix undo`."
            ) from None
        shutil.rmtree(self._folder, ignore_errors=True)
        if self._previous.exists():
            self._previous.rename(self._folder)


@contextlib.contextmanager
def _naming(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot write {what}: {error.strerror}. No file was changed."
        raise NumbafixError(message) from None


def _merged(paths: Collection[str], together: Iterable[Collection[str]]) -> list[list[str]]:
    groups = {path: frozenset([path]) for path in paths}
    for members in together:
        group = frozenset[str]().union(*(groups[path] for path in members if path in groups))
        groups.update(dict.fromkeys(group, group))
    return sorted(map(sorted, set(groups.values())))


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def _digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()
