"""The end of a run: what was fixed, verified and left, and what to try next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from click import style

from numbafix.model import Severity
from numbafix.report import text
from numbafix.report.results import Results, Status, Verification
from numbafix.report.wording import caveats, clause, counted, printable, sentence, subject


@dataclass(frozen=True)
class NextCommands:
    """Commands as the user would type them. None where one does not apply to this run."""

    preview: str | None = None
    guided: str | None = None
    verified_fix: str | None = None
    verify: str | None = None
    undo: str | None = None


def summary(results: Results, commands: NextCommands, *, written: bool) -> Iterator[str]:
    if results.applied:
        yield from _applied(results, written)
    if results.rejected:
        yield style("Withheld after verification:", bold=True)
        for verdict in results.rejected:
            yield from text.verdict(results, verdict)
        yield ""
    if results.verification and results.changes:
        yield from verification(results, results.verification)
        yield ""
    if len(rows := by_rule(results)) > 1:
        yield from _table(results, rows)
    yield from run_notes(results)
    yield _totals(results, written)
    yield from map(printable, _next_steps(results, commands))


def verification(results: Results, report: Verification) -> Iterator[str]:
    reason = f" {printable(sentence(report.reason))}" if report.reason else ""
    yield f"{style('Verdict:', bold=True)} {text.label(report.status)}.{reason}"
    yield from text.verification(results, report)


def run_notes(results: Results) -> Iterator[str]:
    for note in results.notes:
        yield from text.indented([f"Note: {clause(note)}"], "")
    if results.run_failure:
        yield style("The --run command failed:", fg="red", bold=True)
        yield from text.indented([sentence(results.run_failure)], "  ")


def by_rule(results: Results) -> list[tuple[str, int, int, int]]:
    """For each rule: how many findings were fixed, how many of those verified, how many left."""
    report = results.verification or Verification(Status.UNVERIFIED)
    proven = {verdict.function for verdict in report.verdicts if verdict.status is Status.VERIFIED}
    fixed = Counter(finding.rule for finding in results.applied)
    verified = Counter(
        finding.rule
        for finding in results.applied
        if report.status is Status.VERIFIED or finding.function in proven
    )
    left = Counter(finding.rule for finding in results.findings)
    return [(rule, fixed[rule], verified[rule], left[rule]) for rule in sorted(fixed | left)]


def _applied(results: Results, written: bool) -> Iterator[str]:
    yield style("Fixed:" if written else "Would fix:", bold=True)
    entries = Counter(
        (subject(results, f), f.fix.title, f.rule, tuple(caveats(f.fix)))
        for f in results.applied
        if f.fix
    )
    for (where, title, rule, notes), number in entries.items():
        repeats = f" ({number} places)" if number > 1 else ""
        yield printable(f"  {where}: {title}{repeats} ") + style(f"[{rule}]", dim=True)
        yield from text.indented(notes, " " * 6)
    yield ""


def _table(results: Results, rows: list[tuple[str, int, int, int]]) -> Iterator[str]:
    width = max(len(row[0]) for row in rows)
    headings = {1: "fixed", 2: "verified", 3: "left"} if results.applied else {3: "found"}
    yield style(f"  {'rule':{width}}" + "".join(f"{h:>10}" for h in headings.values()), dim=True)
    for row in rows:
        yield f"  {row[0]:{width}}" + "".join(f"{row[column]:>10}" for column in headings)
    yield ""


def _totals(results: Results, written: bool) -> str:
    counts = Counter(finding.severity for finding in results.findings)
    left = ", ".join(counted(counts[kind], kind) for kind in Severity if counts[kind])
    if not results.changes:
        if not results.files:
            return "There are no Python files or notebooks to check."
        return f"Checked {counted(results.files, 'file')}: {left or 'no findings'}."
    done = f"{counted(len(results.applied), 'finding')} in {counted(len(results.changes), 'file')}"
    return f"{'Fixed' if written else 'Would fix'} {done}; {left or 'nothing'} left."


def _run_may_help(results: Results) -> bool:
    if results.rejected or any(
        finding.declined and not finding.fix for finding in results.findings
    ):
        return True
    idle = not results.findings and not results.changes
    return idle and any("numba" in code for code in results.texts.values())


def _next_steps(results: Results, commands: NextCommands) -> Iterator[str]:
    offered = [f.fix for f in results.findings if f.fix and not f.declined]
    safe = sum(fix.safe for fix in offered)
    if safe and commands.preview:
        yield f"Preview {counted(safe, 'fix', 'fixes')}: {commands.preview}"
    if (assuming := len(offered) - safe) and commands.verified_fix:
        fixes = counted(assuming, "fix that rests", "fixes that rest")
        yield f"Test and apply {fixes} on an assumption: {commands.verified_fix}"
    elif commands.guided and _run_may_help(results):
        yield f"A run shows types that the source does not: {commands.guided}"
    if results.changes and commands.undo:
        yield f"Take the changes back: {commands.undo}"
    if results.changes and not results.verification and commands.verify:
        yield f"These changes are not verified. Verify them: {commands.verify}"
