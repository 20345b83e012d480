"""Wraps the project's functions, in a run as plain Python, to note what flows through them."""

from __future__ import annotations

import builtins
import contextlib
import dis
import functools
import inspect
import itertools
import sys
import threading
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from .. import lookup, wire
from ..frozen import ATOMS, TooLarge, freeze
from ..job import Fact, Key, Sample, job, tell, write
from ..probes import reached
from .local_types import LocalsTracer
from .shapes import INT64, Contents, Describer, dotted

# Reading a call's values is paid for in items: a grant at the start, and a little for each call.
FIRST_CREDIT = 3_000_000
CREDIT_PER_CALL = 10
COST_PER_READING = 300
MOST_SAMPLES = 40
SAMPLE_BYTES = 1 << 23
CROP = 48


class _State(threading.local):
    depth = 0  # how many jitted functions this thread is inside


class Trail:
    """What happened during one trial, as opposed to the user's command."""

    def __init__(self) -> None:
        self.entered: set[Key] = set()  # jitted functions, and helpers called by them
        self.entered_from_python: set[Key] = set()
        self.empty_list = False  # Python passed jitted code a list that shows no item type
        self.empty_array = False  # or one like `np.array([])`, which shows no rank either


state = _State()
trail: Trail | None = None
functions: list[Any] = []  # all that Numba would compile, in the project


def watched(
    func: Any,
    *,
    options: dict[str, Any] | None = None,
    like: Any = None,
    types: bool = True,
    samples: bool = True,
    role: str = "jitted",
) -> Any:
    """A function that calls `func` and records it, under the name of `like` if that is given.

    The role is "jitted", "jitable" (compiled only where jitted code calls it) or "plain".
    """
    func = getattr(func, "__numbafix_plain__", func)
    model = getattr(like, "__numbafix_plain__", like) or func
    key = lookup.key_of(model)
    watcher = key and _Watcher(func, model, key, role, options or {}, types and job.types, samples)
    step = int(role == "jitted")

    @functools.wraps(model, updated=())
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        depth = state.depth
        state.depth = depth + step
        try:
            if trail is None and watcher:
                return watcher.call(args, kwargs, depth > 0, sys._getframe(1))
            if trail is not None and key and (step or depth):
                trail.entered.add(key)
                if not depth:
                    trail.entered_from_python.add(key)
                    given = (*args, *kwargs.values())
                    trail.empty_list |= has_empty_list(given)
                    trail.empty_array |= any(map(_is_rankless, given))
            return func(*args, **kwargs)
        finally:
            state.depth = depth

    made: Any = wrapper
    if like is not None:
        made.__signature__ = inspect.signature(func)
    if role == "plain":
        made.__numbafix_plain__ = func
    elif key:
        functions.append(model)
    if samples and (role != "plain" or key not in lookup.registered()):
        lookup.register(model, made)
    return made


def has_empty_list(value: Any) -> bool:
    """An empty row beside a full one does not count: the other row shows its type."""
    if isinstance(value, list | dict | set) and not value:
        return getattr(value, "declared", None) is None
    if isinstance(value, list | tuple) and not ATOMS.issuperset(map(type, value)):
        return (all if isinstance(value, list) else any)(map(has_empty_list, value))
    return False


def _is_rankless(value: Any) -> bool:
    return type(value) is np.ndarray and value.shape == (0,) and value.dtype == float


def _glance(value: Any) -> Any:
    """As much of a value's type as can be had at no cost."""
    kind = type(value)
    if kind is np.ndarray:
        return value.dtype, value.ndim, value.flags.num & 3
    return kind if kind is not int or value in INT64 else "bigint"


class _Watcher:
    def __init__(
        self,
        func: Any,
        model: Any,
        key: Key,
        role: str,
        options: dict[str, Any],
        types: bool,
        samples: bool,
    ) -> None:
        self.func, self.model, self.key = func, inspect.unwrap(model), key
        self.facts = (("role", role), *sorted((k, repr(v)) for k, v in options.items()))
        self.types = types
        self.samples_left = MOST_SAMPLES if samples else 0
        self.calls = itertools.count(), itertools.count()  # from Python, and from jitted code
        self.credit = FIRST_CREDIT if job.types else FIRST_CREDIT // 10
        self.glances: set[Any] = set()
        self.signatures: set[Any] = set()
        self.mutated: set[str] = set()
        self.tracer = LocalsTracer(key, self.model.__code__)

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.func)

    @functools.cached_property
    def global_names(self) -> list[str]:
        return sorted(set(_global_names(self.model.__code__)))

    def call(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], inner: bool, caller: FrameType
    ) -> Any:
        ordinal = next(self.calls[inner])
        self.credit += CREDIT_PER_CALL
        glance = (id(caller.f_code), caller.f_lasti, *map(_glance, (*args, *kwargs.values())))
        novel = glance not in self.glances
        if novel or self.credit > 0:
            self.glances.add(glance)
            return self._read(ordinal, args, kwargs, inner, caller, novel)
        result = self.func(*args, **kwargs)
        if self.types:
            if list in glance or dict in glance:
                tell("skimmed", self.key)
            if (outcome := _glance(result)) not in self.glances:
                self.glances.add(outcome)
                tell("result", self.key, "", Describer().one(result))
        return result

    def _read(
        self,
        ordinal: int,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        inner: bool,
        caller: FrameType,
        novel: bool,
    ) -> Any:
        try:
            bound = self.signature.bind(*args, **kwargs)
        except TypeError:
            return self.func(*args, **kwargs)  # to raise Python's own message
        tell("called", self.key, "", self.facts)
        passed = dict(bound.arguments)
        bound.apply_defaults()
        describer = Describer()
        shapes = {name: describer.one(value) for name, value in bound.arguments.items()}
        if (signature := (inner, *shapes.values())) not in self.signatures:
            self.signatures.add(signature)
            self.tracer.renew()
            novel = True
        self.credit -= COST_PER_READING + describer.work
        keep = novel or (job.linger and (ordinal < 4 or ordinal & (ordinal - 1) == 0))
        if not self.types:
            return self._sampled(ordinal, passed, inner, keep, lambda: self.func(*args, **kwargs))
        for name, shape in shapes.items():
            tell("parameter", self.key, name, shape)
            if not inner:
                tell("from python", self.key, name, shape)
        self._note_context(caller)
        with self._noting_effects(bound.arguments):
            trace = self.tracer.steps > 0
            run = functools.partial(self.tracer.call, self.func, args, kwargs)
            result = self._sampled(
                ordinal, passed, inner, keep, run if trace else lambda: self.func(*args, **kwargs)
            )
        tell("result", self.key, "", self._describe(result))
        return result

    def _describe(self, value: Any) -> Any:
        describer = Describer()
        shape = describer.one(value)
        self.credit -= describer.work
        return shape

    def _sampled(
        self, ordinal: int, passed: dict[str, Any], inner: bool, keep: bool, run: Callable[[], Any]
    ) -> Any:
        """Keep a call's arguments if asked to, or if it is the first to reach some line."""
        if not self.samples_left or not (keep or job.linger):
            return run()
        sample, lines = self._freeze(ordinal, passed, inner), len(reached)
        if keep:
            self._keep(sample)  # before the call, which may never end
        result = run()
        if not keep and len(reached) > lines:
            self._keep(sample)
        return result

    def _freeze(self, ordinal: int, passed: dict[str, Any], inner: bool) -> Sample | None:
        data = {name: value for name, value in self._globals().items() if not callable(value)}
        for crop in (None, CROP):
            with contextlib.suppress(TooLarge, RecursionError):
                arguments, read = freeze((passed, data), SAMPLE_BYTES, crop)
                arrays = (value for value in passed.values() if isinstance(value, np.ndarray))
                self.credit -= sum(array.nbytes for array in arrays) // 256
                return Sample(ordinal, arguments, inner, read, crop is not None)
        tell("too large", self.key)
        self.samples_left = 0
        return None

    def _keep(self, sample: Sample | None) -> None:
        if sample is not None and self.samples_left:
            self.samples_left -= 1
            write(Fact("sample", self.key, "", sample))

    def _globals(self) -> dict[str, Any]:
        known = self.model.__globals__
        found = {name: known[name] for name in self.global_names if name in known}
        cells = zip(self.model.__code__.co_freevars, self.model.__closure__ or (), strict=True)
        for name, cell in cells:
            with contextlib.suppress(ValueError):  # not bound yet
                found[name] = cell.cell_contents
        return {k: v for k, v in found.items() if not isinstance(v, ModuleType | type)}

    def _note_context(self, caller: FrameType) -> None:
        for name, value in self._globals().items():
            tell("global", self.key, name, self._describe(value))
        if not isinstance(builtins.print, BuiltinFunctionType):
            tell("print", self.key, "", _defined_as(builtins.print))
        filename = caller.f_code.co_filename
        ours = str(caller.f_globals.get("__package__")).startswith(wire.PACKAGE)
        if lookup.relative(filename) is None and not ours:
            tell("outside", self.key)

    @contextlib.contextmanager
    def _noting_effects(self, arguments: dict[str, Any]) -> Iterator[None]:
        held = {name: Contents(v) for name, v in arguments.items() if type(v) not in ATOMS}
        shared = Contents(tuple(self._globals().values()))
        for name, contents in held.items():
            others = [shared, *(other for other in held.values() if other is not contents)]
            views = (other for key, other in arguments.items() if key != name)
            if (
                contents.repeats
                or any(map(contents.overlaps, others))
                or any(_share_memory(arguments[name], view) for view in views)
            ):
                tell("aliased", self.key, name)
        unchanged = {name: contents for name, contents in held.items() if name not in self.mutated}
        for contents in unchanged.values():
            contents.remember()
        try:
            yield
        finally:
            for name, contents in unchanged.items():
                if contents.changed():
                    self.mutated.add(name)
                    tell("mutated", self.key, name)
            self.credit -= shared.work + sum(contents.work for contents in held.values())


def _share_memory(one: Any, other: Any) -> bool:
    arrays = isinstance(one, np.ndarray) and isinstance(other, np.ndarray)
    return arrays and bool(np.may_share_memory(one, other))


def _defined_as(func: Any) -> str:
    """A function's own name, which `functools.wraps` may have hidden behind that of `print`."""
    if not inspect.isfunction(func):
        return dotted(func)
    name = getattr(func.__code__, "co_qualname", func.__code__.co_name)
    return f"{func.__globals__.get('__name__')}.{name}"


def _global_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
