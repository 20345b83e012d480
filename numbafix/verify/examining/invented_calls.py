"""Calls for a function that no run reached: from its signature, annotations and call sites."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from numbafix import values
from numbafix.model import FunctionKey
from numbafix.runtime.frozen import Obj, Ref, TypedDict, TypedList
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
