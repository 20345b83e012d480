"""Findings and verdicts for a terminal. Colours are dropped when it is printed elsewhere."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from click import style

from numbafix.model import Finding, FunctionKey, Severity
from numbafix.report.results import Results, is_verified
from numbafix.report.wording import (
    advice,
    caveats,
    clause,
    evidence,
    position,
    printable,
    remarks,
    sentence,
)

if TYPE_CHECKING:
    from numbafix.verify import FunctionVerdict, Report

COLORS: dict[str, str] = {
    Severity.ERROR: "red",
    Severity.WARNING: "yellow",
    Severity.HINT: "cyan",
    "verified": "green",
    "refuted": "red",
    "unverified": "yellow",
}
_EXCERPT_WIDTH = 160


def full(results: Results) -> str:
    return "".join("\n".join(_finding(results, f)) + "\n\n" for f in results.findings)


def concise(results: Results) -> str:
    return "".join(
        _headline(results, finding, " ".join(finding.message.split())) + "\n"
        for finding in results.findings
    )


def verification(results: Results, report: Report) -> Iterator[str]:
    heading = "Verdict on the other fixes:" if results.withheld else "Verdict:"
    reason = f" {printable(sentence(report.reason))}" if report.reason else ""
    yield f"{style(heading, bold=True)} {label(report.verdict)}.{reason}"
    # Imports and callers have no examples of their own, and all the same reason.
    alike: dict[str, list[FunctionKey]] = {}
    shared = _shared_notes(report)
    for item in report.functions:
        if not is_verified(item):
            yield from verdict(results, item)
        elif evidence(item) or item.notes:
            own = tuple(note for note in item.notes if note not in shared)
            yield from verdict(results, replace(item, notes=own))
        else:
            alike.setdefault(item.reason, []).append(item.key)
    for reason, keys in alike.items():
        for path, in_file in groupby(keys, key=lambda key: key.path):
            names = ", ".join(key.qualname for key in in_file)
            yield f"  {label('verified')} {printable(f'{results.place(path).path}: {names}')}"
        yield from indented([sentence(reason)], " " * 6)
    for note, keys in shared.items():
        names = ", ".join(f"`{key.qualname}`" for key in keys)
        yield from indented([f"For {names}: {clause(note)}"], "  ")
    yield from indented(map(sentence, report.notes), "  ")


def _shared_notes(report: Report) -> dict[str, list[FunctionKey]]:
    """Those that several verified functions have in common, which are told once."""
    holders: dict[str, list[FunctionKey]] = {}
    for item in filter(is_verified, report.functions):
        for note in item.notes:
            holders.setdefault(note, []).append(item.key)
    return {note: keys for note, keys in holders.items() if len(keys) > 1}


def verdict(results: Results, item: FunctionVerdict) -> Iterator[str]:
    size = evidence(item)
    name = printable(results.name(item.key))
    yield f"  {label(item.verdict)} {name}" + (f" ({size})" if size else "")
    yield from indented(map(sentence, remarks(item)), " " * 6)
    yield from indented([item.counterexample], " " * 8)


def label(kind: str) -> str:
    return style(kind, fg=COLORS[kind], bold=True)


def indented(paragraphs: Iterable[str], margin: str) -> Iterator[str]:
    for paragraph in filter(None, paragraphs):
        for line in paragraph.rstrip().split("\n"):
            yield (margin + printable(line)).rstrip()


def _headline(results: Results, finding: Finding, message: str) -> str:
    where = style(printable(position(results, finding)), bold=True)
    return f"{where}: {label(finding.severity)}[{finding.rule}] {printable(message)}"


def _finding(results: Results, finding: Finding) -> Iterator[str]:
    first, _, rest = finding.message.partition("\n")
    yield _headline(results, finding, first)
    if finding.source_line.strip():
        yield from _excerpt(finding, results.place(finding.path, finding.line).line)
    yield from indented([rest], "  ")
    if not finding.fix or finding.declined:
        yield from indented(advice(finding), "  ")
    else:
        flags = "--verify or --unsafe-fixes" if finding.fix.testable else "--unsafe-fixes"
        kind = "Fix" if finding.fix.safe else f"Fix, with {flags}"
        yield f"  {style(kind + ':', fg='green')} {printable(finding.fix.title)}"
        yield from indented(caveats(finding.fix), "  ")


def _excerpt(finding: Finding, number: int) -> Iterator[str]:
    line, start = finding.source_line.rstrip(), finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(line)
    left = max(start - _EXCERPT_WIDTH // 2, 0) if len(line) > _EXCERPT_WIDTH else 0
    right = left + _EXCERPT_WIDTH
    before = ("..." if left else "") + printable(line[left:start])
    marked = printable(line[start : min(max(end, start), right)])
    after = printable(line[max(end, start) : right]) + ("..." if right < len(line) else "")
    gutter = f"  {number} "
    yield style(f"{gutter}| ", dim=True) + before + marked + after
    carets = style("^" * max(len(_blanked(marked)), 1), fg=COLORS[finding.severity])
    yield style(f"{' ' * len(gutter)}| ", dim=True) + _blanked(before) + carets


def _blanked(text: str) -> str:
    """White space as wide as `text`."""

    def blank(match: re.Match[str]) -> str:
        if unicodedata.combining(match[0]):
            return ""
        return "  " if unicodedata.east_asian_width(match[0]) in "WF" else " "

    return re.sub(r"[^\t]", blank, text)
