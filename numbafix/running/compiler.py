"""Runs the user's command under real Numba, and reads what compiled and what did not."""

from collections.abc import Iterator
from dataclasses import replace

from numbafix.model import FunctionKey
from numbafix.observations import Observations, Rejection
from numbafix.running.runner import Runner
from numbafix.running.scratch import Files
from numbafix.running.session import Ending, Session
from numbafix.runtime.job import Fact


def ask_compiler(runner: Runner, files: Files, observed: Observations) -> Observations:
    """What the recorder observed, with the compiler's answer for each function."""
    if runner.command is None:
        return observed
    with Session(runner, files, "compiled", note_refusals=True, linger=False, seed=0) as session:
        session.start(runner.command)
        ending = session.wait()
        journals = session.facts()
    rejections = tuple(dict.fromkeys(r for facts in journals for r in _rejections(facts, ending)))
    succeeded = {
        FunctionKey(*fact.key)
        for facts in journals
        for fact in facts
        if fact.kind == "compiled" and fact.key
    }
    under_numba = f"`{runner.command}`, run under Numba,"
    unexplained = None if rejections else ending.failure
    cut_short = [f"{under_numba} {ending.stopped}; the rest was not compiled"] * bool(
        ending.stopped
    )
    return replace(
        observed,
        compiled=frozenset(succeeded - {rejection.function for rejection in rejections}),
        rejections=rejections,
        failure=observed.failure or (unexplained and f"{under_numba} {unexplained}"),
        notes=(*observed.notes, *cut_short),
    )


def _rejections(facts: list[Fact], ending: Ending) -> Iterator[Rejection]:
    for fact in facts:
        if fact.kind == "rejected" and fact.key:
            path, line, arguments = fact.value
            yield Rejection(FunctionKey(*fact.key), path, line, fact.name, arguments)
    last = next((fact for fact in reversed(facts) if fact.kind in ("compiling", "idle")), None)
    if last and last.key and ending.failure:
        key = FunctionKey(*last.key)
        yield Rejection(key, key.path, last.value, f"The compiler itself {ending.failure}")
