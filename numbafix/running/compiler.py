"""Runs the user's command under real Numba, and reads what compiled and what did not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numbafix.model import FunctionKey
from numbafix.observations import Observations, Rejection
from numbafix.running.recorder import shown_by
from numbafix.running.runner import Runner
from numbafix.running.scratch import Files
from numbafix.running.session import Ending, Session
from numbafix.runtime.job import Fact


def run_under_numba(runner: Runner, files: Files) -> Observations:
    """What compiles stays compiled. A function that Numba refuses runs as plain Python."""
    options: dict[str, Any] = {"note_refusals": True, "types": True, "linger": False, "seed": 0}
    with Session(runner, files, "compiled", **options) as session:
        session.start(runner.command)
        ending = session.wait()
        shown, journals = shown_by(session, ending, "under Numba"), session.facts()
    rejections = tuple(dict.fromkeys(r for facts in journals for r in _rejections(facts, ending)))
    succeeded = {
        FunctionKey(*fact.key)
        for facts in journals
        for fact in facts
        if fact.kind == "compiled" and fact.key
    }
    compiled = frozenset(succeeded - {rejection.function for rejection in rejections})
    return replace(shown, compiled=compiled, rejections=rejections)


def succeeds_unaided(runner: Runner, files: Files) -> bool:
    """Whether the command succeeds as the user runs it: refusals raise, indices go unchecked."""
    with Session(runner, files, "compiled", linger=False, check_bounds=False, seed=0) as session:
        session.start(runner.command)
        return session.wait().status == 0


def _rejections(facts: list[Fact], ending: Ending) -> Iterator[Rejection]:
    for fact in facts:
        if fact.kind == "rejected" and fact.key:
            path, line, arguments = fact.value
            yield Rejection(FunctionKey(*fact.key), path, line, fact.name, arguments)
    last = next((fact for fact in reversed(facts) if fact.kind in ("compiling", "idle")), None)
    if last and last.key and ending.failure:
        key = FunctionKey(*last.key)
        yield Rejection(key, key.path, last.value, f"The compiler itself {ending.failure}")
