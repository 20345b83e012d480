"""The report for a pull request: each change with its reason, its verdict and its speed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from numbafix.model import Finding
from numbafix.report.diff import unified
from numbafix.report.results import Results, is_verified
from numbafix.report.summary import by_rule
from numbafix.report.wording import (
    advice,
    caveats,
    counted,
    evidence,
    position,
    printable,
    remarks,
    sentence,
    subject,
)

if TYPE_CHECKING:
    from numbafix.verify import FunctionVerdict

_CODE_SPAN = re.compile(r"((?<!`)`[^`]+`(?!`))")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&@#$!]")


def render(results: Results) -> str:
    return "\n\n".join(_blocks(results)) + "\n"


def prose(text: str) -> str:
    """Text whose code spans stay code, and in which nothing else counts as markup."""
    pieces = _CODE_SPAN.split(printable(" ".join(text.split())))
    pieces[::2] = [_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces)


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _blocks(results: Results) -> Iterator[str]:
    yield "# Numba migration"
    yield _overview(results)
    if rows := by_rule(results):
        lines = (f"| `{r.rule}` | {r.fixed} | {r.verified} | {r.left} |" for r in rows)
        yield "\n".join(["| rule | fixed | verified | left |", "| --- | --: | --: | --: |", *lines])
    yield from _section("Changes", (_change(results, finding) for finding in results.applied))
    if report := results.verification:
        verdicts = [_verdict(results, verdict) for verdict in report.functions]
        yield from _section("Verification", [*verdicts, *map(_item, report.notes)])
    yield from _section(
        "Withheld", (_verdict(results, w.verdict) for w in results.withheld if not w.blocked)
    )
    yield from _section("Left to do", (_left(results, finding) for finding in results.findings))
    yield from _section("The run", map(_item, filter(None, [results.run_failure, *results.notes])))
    if results.changes:
        diff = b"".join(unified(c.path, c.before, c.after) for c in results.changes)
        text = "\n".join(printable(line.decode(errors="replace")) for line in diff.splitlines())
        yield f"<details><summary>Diff</summary>\n\n{fenced(text, 'diff')}\n\n</details>"


def _overview(results: Results) -> str:
    report = results.verification
    verdict = f"**{report.verdict if report else 'not verified'}**"
    reason = f" {prose(sentence(report.reason))}" if report and report.reason else ""
    if not results.changes:
        return f"The comparison ended as {verdict}.{reason}" if report else "No file was changed."
    done = f"{counted(len(results.applied), 'finding')} in {counted(len(results.changes), 'file')}"
    if is_verified(report):
        reason = " Compiled, they agreed with the original as plain Python on the examples below."
    if names := ", ".join(f"`{key.qualname}`" for key in results.interpreted):
        reason += f" Left to the interpreter, and so not compiled: {prose(names)}."
    return f"numbafix fixed {done}. The changes are {verdict}.{reason}"


def _section(title: str, items: Iterable[str]) -> Iterator[str]:
    if listed := "\n".join(items):
        yield f"## {title}"
        yield listed


def _item(head: str, details: Iterable[str] = ()) -> str:
    return "\n".join([f"- {prose(head)}", *(f"  - {prose(line)}" for line in details if line)])


def _change(results: Results, finding: Finding) -> str:
    assert finding.fix
    verdicts = results.verification.functions if results.verification else ()
    own = [
        f"Verdict: {v.verdict}" + (f" ({evidence(v)})." if evidence(v) else ".")
        for v in verdicts
        if v.key == finding.function
    ]
    head = f"`{subject(results, finding)}`: {sentence(finding.fix.title)}"
    return _item(head, [f"Why (`{finding.rule}`): {finding.message}", *caveats(finding.fix), *own])


def _verdict(results: Results, verdict: FunctionVerdict) -> str:
    head = f"`{results.name(verdict.key)}`: {verdict.verdict}"
    item = _item(head, [evidence(verdict), *remarks(verdict)])
    if not verdict.counterexample:
        return item
    block = fenced(verdict.counterexample, "python").split("\n")
    return "\n".join([item, "", *(f"  {printable(line)}" for line in block)])


def _left(results: Results, finding: Finding) -> str:
    head = f"`{position(results, finding)}`: {finding.severity}, `{finding.rule}`"
    return _item(head, [finding.message, *advice(finding)])
