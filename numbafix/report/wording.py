"""Phrases that several formats share, and the escaping of users' text for a terminal."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from numbafix.model import Basis, Finding, Fix
from numbafix.report.results import Results, is_verified

if TYPE_CHECKING:
    from numbafix.verify import FunctionVerdict

# Control characters, line separators, bidirectional overrides and undecodable bytes of file names.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)
_PLAIN_START = re.compile(
    r"(an?|the|it|its|no|not|none|every|each|see|this|these|some|all|only|called|precondition"
    r"|result|floats)\b[ :]"
)


def printable(text: str) -> str:
    """One line that shows `text`, and that no terminal takes for a command."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    """A clause on its own. Only a plain word gets a capital: a name would no longer be the same."""
    text = text.strip()
    return clause(text[0].upper() + text[1:] if _PLAIN_START.match(text) else text)


def clause(text: str) -> str:
    """The end of a sentence."""
    text = text.strip()
    return text if text.endswith((".", "?", "!")) or "\n" in text else text + "."


def caveats(fix: Fix) -> list[str]:
    """What the user should know before taking a fix."""
    lines = []
    if fix.assumption:
        lines.append(f"Assumes that {clause(fix.assumption)}")
    if checked := fix.relies_on(Basis.CHECKED):
        lines.append(f"The new code raises unless {clause(checked)}")
    if fix.note:
        lines.append(sentence(fix.note))
    return lines


def advice(finding: Finding) -> list[str]:
    """The remedy, and why numbafix does not apply it."""
    lines = [finding.remedy] if finding.remedy else []
    if finding.declined:
        lines.append(f"Not fixed: {clause(finding.declined)}")
    return lines


def position(results: Results, finding: Finding) -> str:
    path, cell, line = results.place(finding.path, finding.line)
    return f"{path}:{f'cell {cell}:' if cell else ''}{line}:{finding.column}"


def subject(results: Results, finding: Finding) -> str:
    """Where a fix was made. Its line would be out of date."""
    return results.name(finding.function) if finding.function else results.place(finding.path).path


def evidence(verdict: FunctionVerdict) -> str:
    parts = [counted(verdict.examples, "example")] if verdict.examples else []
    if verdict.examples and verdict.changed_lines:
        parts.append(f"{verdict.lines_reached} of {verdict.changed_lines} changed lines reached")
    if verdict.largest_error is not None:
        parts.append(f"largest error {verdict.largest_error:.2g}")
    if verdict.speedup:
        parts.append(f"{times(verdict.speedup)} the speed of plain Python")
    return ", ".join(parts)


def remarks(verdict: FunctionVerdict) -> list[str]:
    """Where examples agreed, their number says all that the reason would."""
    evident = is_verified(verdict) and verdict.examples
    return list(filter(None, ["" if evident else verdict.reason, *verdict.notes]))


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"
