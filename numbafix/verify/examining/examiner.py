"""Decides which functions to compare, and with which calls to start."""

import contextlib
import itertools
import os
import re
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from numbafix.model import FunctionKey
from numbafix.runtime.job import Sample
from numbafix.runtime.trials import queries
from numbafix.verify.comparing.judge import Base
from numbafix.verify.comparing.values import Tolerance
from numbafix.verify.conversions.call_sites import changed_sites
from numbafix.verify.conversions.learner import Learner, signature
from numbafix.verify.examining.evidence import Examination
from numbafix.verify.examining.one_function import Inquiry
from numbafix.verify.examining.runs import Runs
from numbafix.verify.examining.unseen_callers import Exposure
from numbafix.verify.inputs.profile import walk
from numbafix.verify.inputs.seeds import Seeds, Supplied
from numbafix.verify.reading.changes import Change, Changes
from numbafix.verify.verdicts import Settings

_MOST_SAMPLES = 12
_RTOL = {  # by single precision, and by `fastmath`
    (False, False): 1e-10,
    (False, True): 1e-8,
    (True, False): 1e-4,
    (True, True): 1e-3,
}


class Examiner:
    def __init__(
        self, changes: Changes, runs: Runs, settings: Settings, supplied: Supplied
    ) -> None:
        self.changes, self.runs, self.settings, self.supplied = changes, runs, settings, supplied
        self.seeds = Seeds(changes, runs.original.samples)
        self.deadline = time.monotonic() + settings.timeout
        self.examinations: dict[FunctionKey, Examination] = {}
        self._learners: dict[FunctionKey, Learner] = {}
        self._bases: dict[FunctionKey, list[Base]] = {}
        for change in changes.functions.values():
            if change.old and change.old.node and not change.old.chooses_by_type:
                with self._guarded(change):
                    self._prepare(change)

    @contextlib.contextmanager
    def _guarded(self, change: Change) -> Iterator[None]:
        """A value that nobody foresaw costs one function its verdict, and not the whole report."""
        try:
            yield
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
            if os.environ.get("NUMBAFIX_DEBUG"):
                raise
            made = Examination(change, change.key, self.is_jitted(change), essential=True)
            examination = self.examinations.setdefault(change.key, made)
            examination.obstacle = f"numbafix failed on its arguments, with {error!r}"
            examination.evidence.doubts.append(examination.obstacle)
            examination.essential = True

    def is_jitted(self, change: Change) -> bool:
        for function, run in ((change.old, self.runs.original), (change.new, self.runs.plain)):
            while function:  # an inner function is compiled with the one around it
                if function.looks_jitted or function.key in run.options:
                    return True
                function = function.parent
        return False

    def _prepare(self, change: Change) -> None:
        """Learn a function's conversion, which may be all that has changed about it."""
        assert change.old is not None
        key, jitted = change.key, self.is_jitted(change)
        samples = _chosen(self.runs.original.samples[change.old.key])
        sites = list(changed_sites(self.changes, change)) if jitted or change.edited else []
        converting = any(e.source != n for site in sites for n, e in site.arguments.items())
        essential = change.edited or change.affected or converting
        if not essential and not (jitted and any(not sample.inner for sample in samples)):
            return
        examination = self.examinations[key] = Examination(change, key, jitted, essential)
        if not jitted and not samples:
            examination.obstacle = "no run called it"
            return
        plain = self.runs.plain.side
        if change.old.key != key:  # renamed; but if the old name is still there, callers use it
            if plain.ask(queries.exists, tuple(change.old.key), otherwise="") is None:
                examination.called = change.old.key
            elif self.changes.is_public(change.old):
                examination.evidence.doubts.append(
                    f"the public `{change.old.key.qualname}` is gone"
                )
        if (parameters := plain.ask(queries.parameters, tuple(examination.called))) is None:
            examination.obstacle = plain.ask(queries.exists, tuple(key)) or "it cannot be called"
            return
        learner = self._learners[key] = Learner(plain, key.path, sites, parameters)
        bases = self._bases[key] = learner.bases(samples, self.runs.plain.samples[key])
        converted = {name for base in bases for name in base.converted}
        if jitted:
            change.require_users_of(converted)
        examination.essential |= bool(converted or learner.doubts or learner.obstacles)

    def unreached(self, examination: Examination) -> bool:
        keys = {examination.change.key, *map(FunctionKey._make, examination.evidence.entered)}
        changes = (self.changes.functions[key] for key in keys & self.changes.functions.keys())
        reached = self.reached() | examination.evidence.reached
        return any(
            statement.number not in reached and statement.number >= 0
            for change in changes
            if self.is_jitted(change)
            for statement in (*change.required, *self.changes.dropped(change))
        )

    def reached(self) -> set[int]:
        """The statements that examples reached, of functions whose examples were enough."""
        sound = (e.evidence.reached for e in self.examinations.values() if e.conclusive)
        return set().union(*sound)

    def examine(self, examination: Examination) -> None:
        with self._guarded(examination.change):
            self._examine(examination)

    def _examine(self, examination: Examination) -> None:
        change = examination.change
        assert change.old is not None
        if examination.obstacle:
            return
        if time.monotonic() > self.deadline:
            examination.obstacle = "the time ran out before it was tested"
            return
        strategy = self.supplied.strategy(change.key) if examination.essential else None
        bases = self._bases[change.key]
        invented = not self.runs.original.samples[change.old.key]
        if invented and strategy is None:
            samples, source = self.seeds.invent(change.old.key)
            bases = self._learners[change.key].bases(samples, [])
            if samples:
                examination.evidence.notes.add(source)
            else:
                examination.obstacle = source
        learner = self._learners[change.key]
        examination.evidence.doubts += learner.doubts
        if examination.obstacle or (learner.obstacles and (not bases or change.edited)):
            examination.obstacle = examination.obstacle or learner.obstacles[0]
            return
        examination.evidence.doubts += learner.obstacles
        examination.tolerance = self._tolerance(change, bases)
        Inquiry(self, examination, learner, invented).run(bases, strategy)
        if examination.conclusive and change.edited and strategy is None:
            doubts = Exposure(self.changes, self.runs, examination).doubts()
            examination.evidence.doubts += itertools.islice(doubts, 1)

    def _tolerance(self, change: Change, bases: list[Base]) -> Tolerance:
        """It follows the original, so that a rewrite cannot widen its own tolerance."""
        assert change.old is not None
        held = (v for b in bases for _, v in walk(b.sample.arguments | b.sample.globals))
        narrow = any(_is_single(value) for value in held)
        options = str(self.runs.original.options.get(change.old.key, "")) + str(
            change.old.decorators
        )
        text = options + "".join(statement.text for statement in change.old.statements)
        narrow |= bool(re.search(r"float32|complex64|\bf4\b|\bsingle\b", text))
        fast = any("fastmath" in found for found in self.runs.original.options.values())
        rtol = _RTOL[narrow, fast or "fastmath" in options]
        return Tolerance(
            rtol if self.settings.rtol is None else self.settings.rtol, self.settings.atol
        )

    def is_touched(self, key: FunctionKey) -> bool:
        change, examination = self.changes.functions.get(key), self.examinations.get(key)
        return bool(change and change.edited) or bool(examination and examination.essential)

    def was_broken(self, refused: Any) -> bool:
        """Whether Numba refuses a function that the rewrite left alone, and refused it before."""
        key = refused and FunctionKey(*refused)
        return bool(key) and not self.is_touched(key) and self.runs.failed_before(key)


def _chosen(samples: list[Sample]) -> list[Sample]:
    """A few, with one of each type first. Calls from Python go before those from jitted code."""
    kinds: dict[Any, int] = {}
    ranks: list[tuple[bool, bool, bool, int]] = []
    for sample in samples:
        kind = sample.inner, signature(sample.arguments)
        kinds[kind] = kinds.get(kind, 0) + 1
        routine = sample.ordinal & (sample.ordinal - 1) == 0 and sample.ordinal > 4
        ranks.append((kinds[kind] > 1, sample.inner, routine, len(ranks)))
    kept = sorted(rank[-1] for rank in sorted(ranks)[:_MOST_SAMPLES])
    return [samples[position] for position in kept]


def _is_single(value: Any) -> bool:
    typed = isinstance(value, np.ndarray | np.generic)
    return typed and value.dtype in (np.float16, np.float32, np.complex64)
