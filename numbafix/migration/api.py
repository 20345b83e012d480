"""The Python interface, which `numbafix` itself exports. None of it runs the user's code."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

from numbafix.migration import fixing
from numbafix.migration.job import Job, merged, options_for
from numbafix.model import Finding, NumbafixError, Severity
from numbafix.workspace.document import PythonFile
from numbafix.workspace.environment import Environment
from numbafix.workspace.project import ProjectFiles
from numbafix.workspace.settings import Settings, parse_version

__all__ = ["Finding", "NumbafixError", "Severity"]

_NAME = "source.py"


class Choices(TypedDict, total=False):
    """Keyword arguments, with the meaning of the flags of the same names."""

    select: Iterable[str]
    ignore: Iterable[str]
    exclude: Iterable[str]
    unsafe_fixes: bool
    target_numba: str
    target_numpy: str


@dataclass(frozen=True)
class Fixed:
    applied: list[Finding]
    remaining: list[Finding]
    source: str | None = None  # from `fix_source`
    files: Mapping[Path, bytes] | None = None  # from `fix_paths`: the new content of changed files


def check_source(source: str, **choices: Unpack[Choices]) -> list[Finding]:
    """The findings in a script."""
    return list(fixing.check(_source_job(source, choices)).findings)


def fix_source(source: str, **choices: Unpack[Choices]) -> Fixed:
    """Fix a script, taking it to hold all the callers of its functions."""
    results = fixing.Fixer(_source_job(source, choices), writing=False).fix()
    text = results.changes[0].after.decode() if results.changes else source
    return Fixed(list(results.applied), list(results.findings), source=text)


def check_paths(*paths: str | os.PathLike[str], **choices: Unpack[Choices]) -> list[Finding]:
    """The findings in files and folders, with paths that are relative to the project's root."""
    return list(fixing.check(Job.open(paths, _settings(choices))).findings)


def fix_paths(
    *paths: str | os.PathLike[str], write: bool = False, **choices: Unpack[Choices]
) -> Fixed:
    """Fix files and folders. Only `write` changes them, and `numbafix undo` takes that back."""
    job = Job.open(paths, _settings(choices))
    results = fixing.Fixer(job, writing=write).fix()
    if write:
        fixing.write(job, results)
    files = {job.project.root / change.path: change.after for change in results.changes}
    return Fixed(list(results.applied), list(results.findings), files=files)


def _settings(choices: Choices) -> Settings:
    if unknown := sorted(choices.keys() - Choices.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    numba, numpy = choices.get("target_numba"), choices.get("target_numpy")
    return Settings(
        select=_names(choices.get("select", ())),
        ignore=_names(choices.get("ignore", ())),
        exclude=_names(choices.get("exclude", ())),
        unsafe_fixes=choices.get("unsafe_fixes", False),
        target_numba=None if numba is None else parse_version(numba),
        target_numpy=None if numpy is None else parse_version(numpy),
    )


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _source_job(source: str, choices: Choices) -> Job:
    settings = merged(Settings(), _settings(choices))
    project = ProjectFiles(Path(os.devnull), selected={_NAME})
    project.documents[_NAME] = PythonFile.of_text(source)
    options = options_for(project.root, settings, Environment(sys.executable, is_projects=False))
    return Job(project, [], settings, options, sys.executable, lambda step: None)
