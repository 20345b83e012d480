"""Runs of the user's code on versions of the project that exist in memory only."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from numbafix.migration.job import Job
from numbafix.observations import Observations
from numbafix.running import Runner, record
from numbafix.workspace.cells import as_script
from numbafix.workspace.project import is_notebook

if TYPE_CHECKING:
    from numbafix.verify import Report, Settings

_REPEAT_SHARE = 0.2
_Version = frozenset[tuple[str, str]]


class Runs:
    """Remembers each result, since a run costs seconds or minutes and versions recur."""

    def __init__(self, job: Job, runner: Runner) -> None:
        self.runner = runner
        self._recorder = runner
        self._job = job
        self._original = job.project.texts
        self._recordings: dict[_Version, Observations] = {}
        self._observations: dict[_Version, Observations] = {}

    def recorded(self, texts: Mapping[str, str]) -> Observations:
        version = self._version(texts)
        if version not in self._recordings:
            which = "rewritten code" if version else "command"
            self._job.progress(f"Running the {which} as plain Python")
            started = time.monotonic()
            self._recordings[version] = record(self._recorder, self.overlay(texts))
            limits = self.runner.limits
            if time.monotonic() - started >= limits.seconds:
                # It will never finish, so each further round would use up the whole limit again.
                shorter = replace(limits, seconds=limits.seconds * _REPEAT_SHARE)
                self._recorder = replace(self.runner, limits=shorter)
        return self._recordings[version]

    def observed(self, texts: Mapping[str, str]) -> Observations:
        """What the command shows of `texts`, and what Numba says to those types."""
        from numbafix.running.compiler import ask_compiler

        version = self._version(texts)
        if version not in self._observations:
            recording = self.recorded(texts)
            self._job.progress("Compiling with the types that the run showed")
            self._observations[version] = ask_compiler(self.runner, self.overlay(texts), recording)
        return self._observations[version]

    def verified(self, texts: Mapping[str, str], settings: Settings) -> Report:
        from numbafix.verify import verify

        self._job.progress("Verifying")
        rewritten = self.overlay(texts)
        original = self.overlay(self._original)
        original |= {p: self._job.project.documents[p].data for p in rewritten if p not in original}
        return verify(self.runner, original, rewritten, settings, progress=self._job.progress)

    def overlay(self, texts: Mapping[str, str]) -> dict[str, bytes]:
        """The files to lay over the copy. A notebook runs as the module that its cells make."""
        project = self._job.project
        files = project.encode(texts) | {
            path: project.documents[path].data for path in project.unsaved
        }
        return files | {
            path: as_script(text).encode() for path, text in texts.items() if is_notebook(path)
        }

    def _version(self, texts: Mapping[str, str]) -> _Version:
        return frozenset(item for item in texts.items() if item[1] != self._original[item[0]])
