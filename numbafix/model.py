"""Findings and fixes, as plain frozen values."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from numbafix.values import Type

UNREADABLE = "unreadable-file"  # in place of a rule's name, for a file that could not be checked
SUPPORT = "equivalence_support"  # numbafix's own code, written beside the tests that it emits


class NumbafixError(Exception):
    """A failure that the user can act on. Front ends show its message, without a traceback."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class FunctionKey(NamedTuple):
    """Names a function across edits and across processes."""

    path: str  # relative to the project's root, with forward slashes
    qualname: str  # as in `__qualname__`


@dataclass(frozen=True, order=True)
class Edit:
    """Replaces `text[start:end]` of a file's decoded text, whose lines end in a line feed."""

    path: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Fix:
    """Edits, possibly of several files, that are applied together or not at all."""

    title: str
    edits: tuple[Edit, ...]
    assumption: str | None = None  # completes "Assumes that ..."
    confirmed: bool = False  # a run showed that the assumption holds
    note: str | None = None  # a cost or consequence that the user should hear of
    claims: frozenset[str] = frozenset()  # two fixes with a common claim never share a pass
    retyped: tuple[tuple[FunctionKey, str, Type], ...] = ()  # parameters, and their new types

    @property
    def safe(self) -> bool:
        return self.assumption is None or self.confirmed


@dataclass(frozen=True)
class Finding:
    """Lines and columns count from 1, in characters; the end is exclusive."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str  # the cause, in the user's terms
    remedy: str
    source_line: str = ""
    function: FunctionKey | None = None  # the function that it concerns
    fix: Fix | None = None
    declined: str | None = None  # why there is no fix, where the rule usually has one


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits of one file that do not overlap. Insertions at one place keep their order."""
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])
