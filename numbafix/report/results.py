"""All that a report can tell, as plain values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from numbafix.model import Finding, FunctionKey, Severity


class Status(StrEnum):
    VERIFIED = "verified"
    REFUTED = "refuted"
    UNVERIFIED = "unverified"


class Place(NamedTuple):
    """A line where the user finds it. In a notebook, lines count within the cell."""

    path: str  # relative to the working folder
    cell: int | None
    line: int


@dataclass(frozen=True)
class Verdict:
    function: FunctionKey
    status: Status
    reason: str = ""
    examples: int = 0
    changed_lines: int = 0
    lines_reached: int = 0
    largest_error: float | None = None
    speedup: float | None = None  # warm compiled code over the original as plain Python
    counterexample: str = ""  # a call to paste, and both results
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verification:
    status: Status
    verdicts: tuple[Verdict, ...] = ()
    reason: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Change:
    path: str
    before: bytes
    after: bytes


@dataclass(frozen=True)
class Results:
    locate: Callable[[str, int, str], tuple[str, int | None, int]]  # path, line, the file's text
    texts: Mapping[str, str] = field(default_factory=dict)  # what `findings` refer to
    files: int = 0
    findings: Sequence[Finding] = ()
    applied: Sequence[Finding] = ()
    changes: Sequence[Change] = ()
    verification: Verification | None = None  # of exactly `changes`
    rejected: Sequence[Verdict] = ()  # the verdicts for which fixes were withheld
    run_failure: str | None = None
    notes: Sequence[str] = ()

    @property
    def clean(self) -> bool:
        return not self.run_failure and all(f.severity is Severity.HINT for f in self.findings)

    def place(self, path: str, line: int = 1) -> Place:
        return Place(*self.locate(path, line, self.texts.get(path, "")))

    def name(self, function: FunctionKey) -> str:
        return f"{self.place(function.path).path}: {function.qualname}"
