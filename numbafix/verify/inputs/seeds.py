"""Calls for a function that no run reached: from its signature, annotations and call sites."""

import ast
import runpy
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from numbafix import values
from numbafix.model import FunctionKey, NumbafixError
from numbafix.runtime.frozen import Obj, Ref, TypedDict, TypedList, freeze
from numbafix.runtime.job import Sample
from numbafix.verify.reading.changes import OLD, Changes

_LENGTH = 4
_SCALARS = {"bool": True, "str": "abba", "None": None, "bigint": 2**63}


class _NotKnown(Exception):
    pass


class Seeds:
    def __init__(self, changes: Changes, samples: Mapping[FunctionKey, Sequence[Sample]]) -> None:
        self._changes, self._samples = changes, samples

    def invent(self, key: FunctionKey) -> tuple[list[Sample], str]:
        """Calls of the original, and a sentence on their source, or on why there is none."""
        module = self._changes.project(OLD).modules.get(key.path)
        function = next((f for f in module.functions if f.key == key), None) if module else None
        if function is None:
            return [], "no run called it"
        needed = [p for p in function.parameters if function.default(p) is None]
        try:
            # An annotation such as `np.ndarray` leaves the rank open.
            calls = [{p.arg: self._value(key, p, rank) for p in needed} for rank in (1, 2)]
        except _NotKnown as unknown:
            return [], f"no run called it, and the source does not show what `{unknown}` is"
        source = "no run called it: its inputs follow its signature, annotations and call sites"
        return [Sample(-1, call, False, {}) for call in calls], source

    def _value(self, key: FunctionKey, parameter: ast.arg, rank: int) -> Any:
        owner = key.qualname.rpartition(".")[0]
        if owner and parameter.arg == "cls":
            return Ref(key.path, "", owner)
        if owner and parameter.arg == "self":
            held = (
                v for calls in self._samples.values() for s in calls for v in s.arguments.values()
            )
            for value in held:
                if isinstance(value, Obj) and value.of.qualname == owner and value.attributes:
                    return value
        try:
            return example_of(self._changes.project(OLD).type_of(parameter), rank)
        except _NotKnown:
            raise _NotKnown(parameter.arg) from None


def example_of(kind: values.Type, rank: int = 1, position: int = 0) -> Any:
    match kind:
        case values.INT:
            return (2 + position) % _LENGTH
        case values.FLOAT:
            return 1.5 + position
        case values.Scalar(dtype) if dtype in _SCALARS:
            return _SCALARS[dtype]
        case values.Scalar(dtype) if dtype != "bytes":
            return np.dtype(dtype).type(2)
        case values.Array(dtype, ndim):
            shape = (_LENGTH,) * (rank if ndim is None else ndim)
            counted = np.arange(np.prod(shape)).reshape(shape) * 7 % 11
            fractional = np.dtype(dtype or "float64").kind in "fc"
            return (counted / 4 + 0.5 if fractional else counted % _LENGTH).astype(dtype or float)
        case values.ListOf(item, typed, rectangular):
            rows = [example_of(item, rank, position + n) for n in range(_LENGTH)]
            if rectangular is False:
                rows = [row[: n + 1] for n, row in enumerate(rows)]
            return TypedList(rows) if typed else rows
        case values.DictOf(key, item, typed) if key != values.STR:
            table = {example_of(key, rank, n): example_of(item, rank, n) for n in range(_LENGTH)}
            return TypedDict(table) if typed else table
        case values.TupleOf(items):
            return tuple(example_of(item, rank, n) for n, item in enumerate(items))
        case values.OneOf(options) if known := [o for o in options if o != values.UNKNOWN]:
            return example_of(values.FLOAT if values.FLOAT in known else known[-1], rank, position)
    raise _NotKnown


class Supplied:
    """The user's own strategies: `STRATEGIES = {"name": strategy of a dict of arguments}`."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._strategies: dict[str, Any] = {}
        self._used: set[str] = set()
        if path is None:
            return
        try:
            self._strategies = dict(runpy.run_path(str(path))["STRATEGIES"])
        except KeyError:
            raise NumbafixError(f"{path} does not define STRATEGIES") from None
        except Exception as error:
            raise NumbafixError(
                f"{path} cannot be loaded: {type(error).__name__}: {error}"
            ) from None
        for name, strategy in self._strategies.items():
            if not isinstance(strategy, st.SearchStrategy):
                raise NumbafixError(f"{path}: STRATEGIES[{name!r}] is not a Hypothesis strategy")

    def strategy(self, key: FunctionKey) -> st.SearchStrategy[dict[str, Any]] | None:
        for name in (f"{key.path}::{key.qualname}", key.qualname):
            if name in self._strategies:
                self._used.add(name)
                return self._strategies[name].map(lambda drawn: self._frozen(key, drawn))  # type: ignore[no-any-return]
        return None

    def _frozen(self, key: FunctionKey, drawn: Any) -> dict[str, Any]:
        if not isinstance(drawn, dict):
            raise NumbafixError(f"{self.path}: the strategy of {key.qualname} must give dicts")
        arguments: dict[str, Any] = freeze(drawn)
        if isinstance(drawn.get("self"), SimpleNamespace):
            arguments["self"].of = Ref(key.path, "", key.qualname.rpartition(".")[0])
        return arguments

    def unused(self) -> Iterator[str]:
        for name in sorted(self._strategies.keys() - self._used):
            yield f"{self.path} has a strategy for `{name}`, which is not a changed function"
