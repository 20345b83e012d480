"""Calls one function on one input, and reports everything that a caller could see."""

from __future__ import annotations

import contextlib
import dis
import functools
import inspect
import io
import itertools
import random
import resource
import signal
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import device, hazards, lookup, native, watching, wire
from .converting import Conversion, convert
from .frozen import Obj, freeze, thaw
from .job import Key, job
from .probes import reached

FLOATING_POINT = "NumPy warns of a division by zero, an overflow or an invalid value"
RANDOM = "Numba has a random generator of its own"

_MEMORY_PER_TRIAL = 3 << 29
_MOST_YIELDED = 1000


@dataclass
class Trial:
    key: Key
    calls: list[dict[str, Any]]  # frozen arguments; the same dict twice means the same objects
    conversion: Conversion | None = None
    seconds: float = 5.0  # of processor time, compiling aside
    filler: int = 0  # which junk `np.empty` holds
    known_types_only: bool = False
    one_thread: bool = False
    diagnose: set[str] | None = None  # files in which to look for Numba's known differences
    jitter: int = 0  # with `diagnose`: round otherwise instead, with this seed


@dataclass
class Error:
    kind: str
    message: str
    deliberate: bool = False  # a `raise` or `assert` of the project
    stage: str = "call"  # or "set-up", "conversion", "compiling", "time", "crash"
    refused: Key | None = None  # the function that Numba would not compile


@dataclass
class Outcome:
    results: list[Any] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict)  # arguments and attributes afterwards
    changed: set[str] = field(default_factory=set)  # which of those
    shared: set[str] = field(default_factory=set)  # arguments whose memory a result uses
    printed: str = ""
    error: Error | None = None
    hazards: set[str] = field(default_factory=set)
    races: dict[str, str] = field(default_factory=dict)
    method: str | None = None  # how kernels were launched
    reached: set[int] = field(default_factory=set)
    entered: set[Key] = field(default_factory=set)
    entered_from_python: set[Key] = field(default_factory=set)
    empty_list: bool = False
    seconds: float = 0.0


class _OutOfTime(BaseException):
    pass


def _out_of_time(number: int, frame: Any) -> None:
    raise _OutOfTime


@functools.cache
def _prepare() -> None:
    reached.journal = False
    device.allow_gpu()
    # Compiled code runs no signal handler, so there the timer ends the process.
    signal.signal(signal.SIGPROF, signal.SIG_DFL if job.mode == "compiled" else _out_of_time)
    with contextlib.suppress(OSError, ValueError), open("/proc/self/statm") as file:
        used = int(file.read().split()[5]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        room = _MEMORY_PER_TRIAL * (2 if job.mode == "compiled" else 1)
        resource.setrlimit(resource.RLIMIT_DATA, (min(used + room, soft), hard))


@functools.cache
def _target(key: Key) -> tuple[Callable[..., Any], inspect.Signature]:
    func = lookup.function(*key)
    model = func
    if not inspect.isfunction(func):
        model = getattr(func, "py_func", None) or getattr(func, "__wrapped__", func)
    return func, inspect.signature(model)


def _call(key: Key, arguments: dict[str, Any]) -> Any:
    func, signature = _target(key)
    args, kwargs = [], {}
    by_position = True
    for name, parameter in signature.parameters.items():
        if name not in arguments:
            by_position = False
        elif parameter.kind is parameter.VAR_POSITIONAL:
            args += arguments[name]
        elif parameter.kind is parameter.VAR_KEYWORD:
            kwargs.update(arguments[name])
        elif by_position and parameter.kind is not parameter.KEYWORD_ONLY:
            args.append(arguments[name])
        else:
            kwargs[name] = arguments[name]
    if "options" not in signature.parameters:
        kwargs.update(arguments.get("options", {}))  # a ufunc's `out=`
    result = func(*args, **kwargs)
    if isinstance(result, Iterator):
        return list(itertools.islice(result, _MOST_YIELDED))
    return result


def run(trial: Trial) -> Outcome:
    outcome = Outcome()
    try:
        _target(trial.key)
        _prepare()
        live = thaw(tuple(trial.calls))
    except Exception as error:
        outcome.error = Error(type(error).__name__, str(error), stage="set-up")
        return outcome
    if trial.jitter:
        _jitter_arguments(live, trial.jitter)
    with _observing(trial, outcome):
        _run_calls(trial, live, outcome)
    return outcome


def _jitter_arguments(value: Any, seed: int) -> Any:
    if isinstance(value, np.ndarray) and value.flags.writeable:
        value[...] = hazards.jittered(value, seed)
    elif isinstance(value, list | tuple | dict):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            moved = _jitter_arguments(value[key], seed)
            if not isinstance(value, tuple):
                value[key] = moved
    return hazards.jittered(value, seed) if isinstance(value, float) else value


def _run_calls(trial: Trial, calls: tuple[dict[str, Any], ...], outcome: Outcome) -> None:
    stage, results = "conversion", []
    passed: dict[int, dict[str, Any]] = {}
    visible: dict[str, Any] = {}
    before: dict[str, Any] = {}
    native.state.refused = None
    try:
        signal.setitimer(signal.ITIMER_PROF, trial.seconds)
        try:
            for old in calls:
                if id(old) not in passed:
                    passed[id(old)] = convert(trial.conversion, old) if trial.conversion else old
            carriers = trial.conversion.carriers if trial.conversion else {}
            first = passed[id(calls[0])]
            visible = calls[0] | {path: first[n] for path, n in carriers.items() if n in first}
            before = _flattened(freeze(visible))
            stage, start = "call", time.thread_time()
            for old in calls:
                results.append(_call(trial.key, passed[id(old)]))
            outcome.seconds = time.thread_time() - start
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        outcome.error = Error("", "did not finish", stage="time")
    except (Exception, SystemExit) as error:
        outcome.error = _described(error, stage)
    if outcome.error is None or outcome.error.deliberate:
        # Results are read only now, since a later call must not overwrite an earlier one's.
        outcome.results, after = freeze((results, visible))
        outcome.state = _flattened(after)
        outcome.changed = {
            path
            for path, value in outcome.state.items()
            if path not in before or not _identical(before[path], value)
        }
        outcome.shared = {name for name, value in visible.items() if _uses(results, value)}


def _identical(one: Any, other: Any) -> bool:
    return one is other or wire.dumps(one) == wire.dumps(other)


def _uses(result: Any, argument: Any) -> bool:
    if not isinstance(argument, np.ndarray):
        return False
    if isinstance(result, np.ndarray):
        return bool(np.may_share_memory(result, argument))
    return isinstance(result, list | tuple) and any(_uses(part, argument) for part in result[:8])


def _flattened(values: dict[str, Any], prefix: str = "", depth: int = 4) -> dict[str, Any]:
    """Each argument under its name, and each attribute of one under its dotted path."""
    found = {}
    for name, value in values.items():
        if not isinstance(value, Obj):
            found[prefix + name] = value
        elif depth and value.kind != "method":
            found |= _flattened(value.attributes, f"{prefix}{name}.", depth - 1)
    return found


def _described(error: BaseException, stage: str) -> Error:
    entry: Any = error.__traceback__
    while entry.tb_next is not None:
        entry = entry.tb_next
    code = entry.tb_frame.f_code
    raised = dis.opname[code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"
    deliberate = raised and lookup.relative(code.co_filename) is not None
    if device.inconclusive(error):
        stage = stage if job.mode == "original" else "set-up"
    elif native.state.refused or _is_about_types(error):
        stage = "compiling"
    elif job.mode == "compiled" and stage == "call":
        deliberate = True  # compiled code leaves no trace of its `raise`
    message = str(error).replace(job.copy, job.root)
    return Error(type(error).__name__, message, deliberate, stage, native.state.refused)


def _is_about_types(error: BaseException) -> bool:
    """Whether Numba turned the arguments away, before running anything."""
    words = ("fingerprint of empty", "untyped", "No matching definition", "cannot reflect", "unbox")
    return (
        isinstance(error, native.NewSignature)
        or type(error).__module__.startswith("numba.")
        or (job.mode == "compiled" and any(word in str(error) for word in words))
    )


@contextlib.contextmanager
def _observing(trial: Trial, outcome: Outcome) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        output = stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        caught = stack.enter_context(warnings.catch_warnings(record=True))
        warnings.simplefilter("always")
        stack.enter_context(np.errstate(all="warn", under="ignore"))
        if job.mode == "compiled":
            stack.enter_context(_as_compiled(trial))
        else:
            stack.enter_context(_as_python(trial, outcome))
        random.seed(job.seed)
        np.random.seed(job.seed)
        yield
    outcome.printed = output.getvalue().replace(job.copy, job.root)
    for warning in caught:
        if issubclass(warning.category, RuntimeWarning):
            outcome.hazards.add(FLOATING_POINT)
        elif warning.category is UserWarning:
            outcome.printed += f"UserWarning: {warning.message}\n"
    outcome.races = device.take_races()
    outcome.method = device.method()


@contextlib.contextmanager
def _as_compiled(trial: Trial) -> Iterator[None]:
    import numba

    native.seed(job.seed or 0)
    native.state.known_types_only = trial.known_types_only
    threads = numba.get_num_threads() if trial.one_thread else None
    if threads:
        numba.set_num_threads(1)
    yield
    if threads:
        numba.set_num_threads(threads)


@contextlib.contextmanager
def _as_python(trial: Trial, outcome: Outcome) -> Iterator[None]:
    reached.clear()
    trail = watching.trail = watching.Trail()
    watching.state.depth = 0
    with contextlib.ExitStack() as stack:
        stack.enter_context(_filling_empty_arrays(trial.filler))
        if trial.diagnose and trial.jitter:
            stack.enter_context(hazards.jittering(trial.diagnose, trial.jitter))
        elif trial.diagnose:
            stack.enter_context(hazards.noting(trial.diagnose, outcome.hazards))
        yield
    if trial.diagnose and _drew_random_numbers():
        outcome.hazards.add(RANDOM)
    outcome.reached = set(reached)
    outcome.entered, outcome.entered_from_python = trail.entered, trail.entered_from_python
    outcome.empty_list = trail.empty_list


def _drew_random_numbers() -> bool:
    untouched = np.random.RandomState(job.seed).random(), random.Random(job.seed).random()
    return (np.random.random(), random.random()) != untouched


@contextlib.contextmanager
def _filling_empty_arrays(filler: int) -> Iterator[None]:
    """Fresh memory is often zero, which would hide the use of a value that was never set."""

    def filling(allocate: Any) -> Any:
        def filled(*args: Any, **kwargs: Any) -> Any:
            array = allocate(*args, **kwargs)
            if array.dtype.kind in "fciub":
                array.fill(filler == 0 if array.dtype.kind == "b" else 77 + 22 * filler)
            return array

        return filled

    real = {name: getattr(np, name) for name in ("empty", "empty_like")}
    vars(np).update({name: filling(allocate) for name, allocate in real.items()})
    try:
        yield
    finally:
        vars(np).update(real)


def timed(trial: Trial, paths: set[str]) -> float:
    """The best time of a few warm calls, conversion included."""
    best, spent = float("inf"), 0.0
    plain = hazards.without_probes(paths) if job.mode != "compiled" else contextlib.nullcontext()
    with _observing(trial, Outcome()), plain:
        for _ in range(5):
            old = thaw(trial.calls[0])
            start = time.perf_counter()
            _call(trial.key, convert(trial.conversion, old) if trial.conversion else old)
            elapsed = time.perf_counter() - start
            best, spent = min(best, elapsed), spent + elapsed
            if spent > 0.03:
                break
    return best


def exists(key: Key) -> str | None:
    """Why a function cannot be called; None if it can."""
    try:
        _target(key)
    except (LookupError, TypeError, ValueError) as error:
        return str(error)
    return None


def parameters(key: Key) -> dict[str, Any]:
    """Its parameters' names, each with its default in a tuple, which is empty if it has none."""
    variadic = {inspect.Parameter.VAR_POSITIONAL: ((),), inspect.Parameter.VAR_KEYWORD: ({},)}
    return {
        name: variadic.get(p.kind) or (() if p.default is p.empty else (freeze(p.default),))
        for name, p in _target(key)[1].parameters.items()
    }
