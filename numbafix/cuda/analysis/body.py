"""All that is known about one function that runs on the device."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from numbafix.analysis import tree
from numbafix.analysis.liveness import live_names
from numbafix.analysis.modules import Function
from numbafix.cuda.analysis.forms import Form
from numbafix.cuda.analysis.sizes import Size
from numbafix.cuda.analysis.values import UNKNOWN, Value

Variables = dict[str, Value]


@dataclass(frozen=True)
class ListFacts:
    dtype: str | None  # wide enough for all that is later stored in the list
    capacity: Size | None  # of one that grows


@dataclass(eq=False)
class DeviceBody:
    function: Function
    parameters: Mapping[str, Value]
    lists: Mapping[ast.AST, ListFacts]
    values: dict[ast.AST, Value] = field(default_factory=dict)
    forms: dict[ast.expr, Form] = field(default_factory=dict)  # expressions that do not compile
    stores: dict[ast.stmt, ast.expr] = field(default_factory=dict)  # of arrays; what is stored
    before: dict[ast.stmt, Variables] = field(default_factory=dict)
    writes: dict[ast.AST, frozenset[ast.AST]] = field(default_factory=dict)  # where; to what
    calls: dict[ast.Call, Function] = field(default_factory=dict)
    rounds: dict[ast.AST, Size | None] = field(default_factory=dict)  # at most, for a loop's `in`
    returns: dict[ast.Return, Value] = field(default_factory=dict)
    result: Value = UNKNOWN
    pruned: list[ast.stmt] = field(default_factory=list)  # what Numba may never compile
    local_arrays: dict[ast.expr, Form] = field(default_factory=dict)
    shared_arrays: dict[ast.Call, bool] = field(default_factory=dict)  # has it a constant shape?
    dimensions: int = 1  # of the grid, as far as this function looks
    synchronizes: set[ast.AST] = field(default_factory=set)

    def __getitem__(self, node: ast.AST) -> Value:
        return self.values.get(node, UNKNOWN)

    def is_fresh(self, value: Value) -> bool:
        """Whether `value` may be an array that this function made."""
        return any(origin in self.forms for origin in value.memory)

    def returns_view(self, statement: ast.Return) -> bool:
        """Of an argument, which the CUDA target does not let a function return."""
        value = self.returns[statement]
        is_view = isinstance(statement.value, ast.Subscript) and value.is_surely_array
        return is_view and not self.is_fresh(value)

    def written(self, within: Iterable[ast.AST] | None = None) -> frozenset[ast.AST]:
        """The memory that these statements, or the whole function, may write."""
        roots = None if within is None else list(within)
        return frozenset().union(
            *(
                memory
                for place, memory in self.writes.items()
                if roots is None or any(tree.contains(root, place) for root in roots)
            )
        )

    def live_after(self, statement: ast.stmt) -> frozenset[str]:
        """The names that may be read, before they are set again, once `statement` is done."""
        return self._liveness.get(statement, frozenset())

    @cached_property
    def _liveness(self) -> dict[ast.stmt, frozenset[str]]:
        return live_names(self.function.node.body)


def bind_arguments(call: ast.Call, function: Function) -> dict[str, ast.expr] | None:
    """The expression that each parameter gets, defaults aside; None if that is not plain."""
    names = [parameter.arg for parameter in function.positional]
    keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    if starred or len(keywords) < len(call.keywords) or len(call.args) > len(names):
        return None
    bound = dict(zip(names, call.args, strict=False)) | keywords
    needed = (p.arg for p in function.parameters if function.default(p) is None)
    return bound if all(name in bound for name in needed) else None
