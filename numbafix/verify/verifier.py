"""Runs both sides, examines each changed function, and reports."""

import functools
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from numbafix.running.runner import Runner
from numbafix.running.scratch import Files, linked_note
from numbafix.verify.changes import Changes
from numbafix.verify.command import CommandJudge, CommandResult
from numbafix.verify.conclusions import Conclusions
from numbafix.verify.evidence import Examination
from numbafix.verify.examination import Examiner
from numbafix.verify.runs import Runs
from numbafix.verify.search import hypothesis_contained
from numbafix.verify.seeds import Supplied
from numbafix.verify.sides import Sides
from numbafix.verify.verdicts import FunctionVerdict, Report, Settings, Verdict


def verify(
    runner: Runner,
    original: Files,
    rewritten: Files,
    settings: Settings | None = None,
    *,
    only: Collection[str] | None = None,
    progress: Callable[[str], None] | None = None,
) -> Report:
    """Compare two versions of the tree, each given as the files in which it differs from the disk.

    A notebook is given as the text of a module. `only` names the files to give verdicts for.
    """
    settings = settings or Settings()
    changes = Changes(runner.root, original, rewritten)
    wanted = (lambda path: True) if only is None else only.__contains__
    if not any(c.edited and wanted(key.path) for key, c in changes.functions.items()):
        if only is None or not any(c.edited for c in changes.functions.values()):
            return Report(Verdict.UNVERIFIED, "no code differs from the original")
    with hypothesis_contained(), Sides(runner, changes.paths, settings.seed) as sides:
        supplied = Supplied(settings.strategies)
        runs = Runs(sides, changes)
        examiner = Examiner(changes, runs, settings, supplied)
        for examination in sorted(examiner.examinations.values(), key=_urgency):
            key = examination.change.key
            if wanted(key.path) or not examination.essential:
                if progress and examination.essential:
                    progress(f"Testing {key.qualname}")
                examiner.examine(examination)
        command = CommandJudge(examiner).judge()
        verdicts = Conclusions(examiner).verdicts()
        functions = sorted((v for v in verdicts if wanted(v.key.path)), key=lambda v: v.key)
    verdict, reason = _overall(functions, command)
    notes = (*_notes(runs, command, reason), *supplied.unused())
    emit = functools.partial(_emit, examiner)
    return Report(verdict, reason, tuple(functions), command.verdict, notes, emit)


def _emit(examiner: Examiner, folder: Path) -> list[Path]:
    from numbafix.verify.emitting import emit_tests

    return emit_tests(examiner, folder)


def _urgency(examination: Examination) -> tuple[bool, bool]:
    return not examination.essential, not examination.jitted


def _overall(functions: list[FunctionVerdict], command: CommandResult) -> tuple[Verdict, str]:
    for verdict in (Verdict.REFUTED, Verdict.UNVERIFIED):
        if names := [f"`{f.key.qualname}`" for f in functions if f.verdict is verdict]:
            more = f" and {len(names) - 3} more" if len(names) > 3 else ""
            return verdict, f"see {', '.join(names[:3])}{more}"
        if command.verdict.verdict is verdict and command.blocking:
            return verdict, command.verdict.reason
    if not functions:
        return Verdict.UNVERIFIED, "no changed function was found to test"
    return Verdict.VERIFIED, "every changed line was reached, and nothing differed"


def _notes(runs: Runs, command: CommandResult, reason: str) -> Iterator[str]:
    scripts = [action.removeprefix("run:") for action in runs.actions or () if "run:" in action]
    if scripts:
        yield f"with no --run, {', '.join(scripts)} ran as a script, to show the calls"
    if command.verdict.reason != reason and (scripts or runs.actions is None):
        yield command.verdict.reason
    if linked := runs.original.side.session.linked:
        yield linked_note(linked)
