"""`fix --verify` and `verify`: the verifier's verdicts, and what follows from them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from numbafix.migration.blame import Step, identity, suspects
from numbafix.migration.fixing import Fixer, results_of
from numbafix.migration.job import Job
from numbafix.migration.runs import Runs
from numbafix.model import NumbafixError
from numbafix.report.results import Change, Results, Status, Verdict, Verification
from numbafix.workspace.cells import as_script
from numbafix.workspace.document import UnreadableError
from numbafix.workspace.originals import read_originals
from numbafix.workspace.project import decode, is_notebook

if TYPE_CHECKING:
    from numbafix.verify import Report, Settings


def fix_verified(
    fixer: Fixer, runs: Runs, settings: Settings, *, allow_unverified: bool
) -> tuple[Results, Report | None]:
    """Withhold fixes until the verifier accepts exactly the texts that are to be written."""
    rejected: dict[object, Verdict] = {}
    while True:  # Each turn withholds at least one more fix.
        attempt = fixer.attempt()
        results = replace(results_of(fixer.job, attempt), rejected=list(rejected.values()))
        if not results.changes:
            return results, None
        report = runs.verified(attempt.texts, settings)
        verification = _verification(report)
        objections = list(_objections(fixer, verification, attempt.steps, allow_unverified))
        if not objections:
            return replace(results, verification=verification), report
        for step, reason, verdict in objections:
            fixer.withheld.setdefault(identity(step.finding), reason)
            if verdict:
                rejected[verdict.function] = verdict


def _objections(
    fixer: Fixer, verification: Verification, steps: list[Step], allow_unverified: bool
) -> Iterator[tuple[Step, str, Verdict | None]]:
    """The fixes to drop next, each with the reason."""
    status = verification.status
    if status is Status.VERIFIED:
        return
    # Refutations come first: once those fixes are gone, the other verdicts may change.
    verdicts: list[Verdict | None] = [v for v in verification.verdicts if v.status is status]
    for verdict in verdicts or [None]:
        blamed = suspects(verdict.function, steps) if verdict else steps
        assuming = [step for step in blamed if not fixer.stands_alone(step.fix)]
        tolerated = status is Status.UNVERIFIED and allow_unverified
        where = f" in `{verdict.function.qualname}`" if verdict else ""
        cause = verdict.reason if verdict else verification.reason
        reason = f"the rewrite was {status}{where}" + (f": {cause}" if cause else "")
        for step in assuming or ([] if tolerated else blamed):
            yield step, reason, verdict


def compare(job: Job, runs: Runs, against: str, settings: Settings) -> tuple[Results, Report]:
    """Verify the tree as it is against an earlier state of it."""
    from numbafix.verify import verify

    project = job.project
    earlier = read_originals(project, job.paths, against)
    for problem in project.problems():
        file = project.root / problem.path
        if problem.path in earlier and file.read_bytes() != earlier[problem.path]:
            raise NumbafixError(f"{project.shown(problem.path)} has changed. {problem.message}")
    current = {path: document.data for path, document in project.documents.items()}
    differing = {p for p in current if earlier.get(p) != current[p]}
    differing |= {p for p in earlier if not (project.root / p).exists()}
    rewritten = runs.overlay(project.texts)
    original: dict[str, bytes | None] = dict(rewritten)
    original |= {path: _runnable(path, earlier.get(path)) for path in differing}
    job.progress("Verifying")
    only = job.only | {p for p in differing - current.keys() if job.covers(p)}
    report = verify(runs.runner, original, rewritten, settings, only=only, progress=job.progress)
    results = Results(
        project.locate,
        project.texts,
        files=len(project.selected),
        changes=[
            Change(p, earlier.get(p, b""), current.get(p, b"")) for p in sorted(differing & only)
        ],
        verification=_verification(report),
    )
    return results, report


def _runnable(path: str, data: bytes | None) -> bytes | None:
    if data is None or not is_notebook(path):
        return data
    try:
        return as_script(decode(path, data).text).encode()
    except UnreadableError as error:
        raise NumbafixError(f"The original of {path}: {error}") from None


def _verification(report: Report) -> Verification:
    verdicts = (
        Verdict(
            function.key,
            Status(function.verdict),
            function.reason,
            function.examples,
            function.changed_lines,
            function.lines_reached,
            function.largest_error,
            function.speedup,
            function.counterexample,
            function.notes,
        )
        for function in report.functions
    )
    return Verification(Status(report.verdict), tuple(verdicts), report.reason, report.notes)
