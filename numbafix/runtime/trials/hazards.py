"""Reruns the original with its arithmetic watched, to tell why compiled code might differ.

The code of the project's functions is swapped, for the length of one call, for a variant.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import inspect
import os
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from .. import lookup
from ..job import job
from ..probes import REACHED
from ..recording import watching
from ..recording.shapes import INT64

OVERFLOW = "an integer overflows 64 bits"
NEGATIVE_POWER = "a power leaves the integers, or the real numbers"
SMALL_INTEGERS = "Numba widens small and unsigned integers in arithmetic"
TIES = "Numba's sorting does not keep ties in order"
SET_ORDER = "the order of a set's items is Numba's own"
LINEAR_ALGEBRA = "Numba's linear algebra has other defaults for degenerate matrices"

_MOST_COMPARED = 5_000
_HOOK = "__numbafix_operation__"
_ROUNDING_CALLS = frozenset(
    {"sum", "mean", "std", "var", "cumsum", "prod", "average", "cov", "corrcoef", "norm"}
    | {"nansum", "nanmean", "nanstd", "nanvar", "exp", "log", "sqrt", "power", "sin", "cos"}
    | {"tan", "tanh", "dot", "matmul", "solve", "inv", "lstsq", "convolve", "interp", "linspace"}
)
_FACTORISATIONS = frozenset({"lstsq", "eig", "eigh", "eigvals", "svd", "pinv", "qr", "matrix_rank"})
_SELECTING_CALLS = frozenset(
    {"min", "max", "abs", "float", "float32", "float64", "get", "pop", "compared"}
)


class _Watch(ast.NodeTransformer):
    """Passes the value of every operation and call through the hook."""

    def _hooked(self, node: ast.expr, name: str) -> ast.expr:
        call = ast.Call(ast.Name(_HOOK, ast.Load()), [node, ast.Constant(name)], [])
        return ast.copy_location(call, node)  # a function is found by its decorator's line

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            node.right = self._hooked(node.right, "<exponent>")
        return self._hooked(node, "<power>" if isinstance(node.op, ast.Pow) else "<operator>")

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        node.left = self._hooked(node.left, "compared")
        node.comparators = [self._hooked(side, "compared") for side in node.comparators]
        return node

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return self._hooked(node, "set")

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            return [node]
        value = self._hooked(ast.Name(node.target.id, ast.Load()), "<update>")
        return [node, ast.Assign([ast.Name(node.target.id, ast.Store())], value)]

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if name == "argsort" and not node.keywords:
            if node.args:
                node.args[0] = self._hooked(node.args[0], "<sorted>")
            elif isinstance(node.func, ast.Attribute):
                node.func.value = self._hooked(node.func.value, "<sorted>")
        for keyword in node.keywords if name in ("sorted", "sort") else ():
            if keyword.arg == "key":
                keyword.value = self._hooked(keyword.value, "<key>")
        return self._hooked(node, name)

    def visit_MatchValue(self, node: ast.AST) -> ast.AST:
        return node


class _WithoutProbes(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        value = node.value
        probe = isinstance(value, ast.Subscript) and getattr(value.value, "id", "") == REACHED
        return ast.copy_location(ast.Pass(), node) if probe else node


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


@functools.cache
def _variants(path: str, transformer: Any) -> dict[Any, CodeType]:
    filename = os.path.join(job.copy, path)
    with open(filename, "rb") as file:
        tree = ast.fix_missing_locations(transformer().visit(ast.parse(file.read())))
    module = compile(tree, filename, "exec", dont_inherit=True)
    return {_identity(code): code for code in _codes(module)}


def _identity(code: CodeType) -> tuple[Any, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars


def _functions(paths: set[str]) -> Iterator[tuple[str, FunctionType]]:
    named = (value for path in paths for value in list(lookup.namespace(path).values()))
    for value in (*watching.functions, *lookup.registered().values(), *named):
        func = inspect.unwrap(value) if isinstance(value, FunctionType) else None
        if isinstance(func, FunctionType) and (key := lookup.key_of(func)) and key[0] in paths:
            yield key[0], func


@contextlib.contextmanager
def _swapped(paths: set[str], transformer: Any) -> Iterator[None]:
    originals = {func: (path, func.__code__) for path, func in _functions(paths)}
    try:
        for func, (path, code) in originals.items():
            func.__code__ = _variants(path, transformer).get(_identity(code), code)
        yield
    finally:
        for func, (_, code) in originals.items():
            func.__code__ = code


def without_probes(paths: set[str]) -> contextlib.AbstractContextManager[None]:
    return _swapped(paths, _WithoutProbes)


def _hooking(paths: set[str], hook: Callable[[Any, str], Any]) -> Any:
    setattr(builtins, _HOOK, hook)
    return _swapped(paths, _Watch)


def noting(paths: set[str], found: set[str], compared: list[float]) -> Any:
    """Add to `found` each operation that Numba is known to define otherwise than Python."""

    def note(value: Any, operation: str) -> Any:
        if operation == "compared":
            if isinstance(value, float) and len(compared) < _MOST_COMPARED:
                compared.append(float(value))
            return value
        if operation == "<key>" and value is not None:
            return _noting_ties(value, found)
        if watching.state.depth and (hazard := _hazard(value, operation)):
            found.add(hazard)
        return value

    return _hooking(paths, note)


def _noting_ties(key: Callable[[Any], Any], found: set[str]) -> Callable[[Any], Any]:
    seen: list[Any] = []

    def noting_key(item: Any) -> Any:
        if (value := key(item)) in seen:
            found.add(TIES)
        seen.append(value)
        return value

    return noting_key


def _hazard(value: Any, operation: str) -> str | None:
    if operation == "<exponent>":
        return NEGATIVE_POWER if isinstance(value, int | np.integer) and value < 0 else None
    if operation == "<sorted>":
        return TIES if np.unique(value).size < np.size(value) else None
    if operation == "<power>" and type(value) is complex:
        return NEGATIVE_POWER
    if type(value) is int and value not in INT64:
        return OVERFLOW
    if operation.startswith("<") and isinstance(value, np.integer) and value.dtype != np.int64:
        return SMALL_INTEGERS
    if operation in _FACTORISATIONS:
        return LINEAR_ALGEBRA
    return SET_ORDER if operation == "set" else None


def jittering(paths: set[str], seed: int) -> Any:
    """Round each inexact result differently, as another order of evaluation might."""

    def jitter(value: Any, operation: str) -> Any:
        fresh = operation in ("<operator>", "<power>") or operation in _ROUNDING_CALLS
        scalar = isinstance(value, float | np.floating) and operation not in _SELECTING_CALLS
        return jittered(value, seed) if fresh or scalar else value

    return _hooking(paths, jitter)


def jittered(value: Any, seed: int) -> Any:
    """Move floats by a few units in the last place: equal ones alike, and round ones not at all."""
    if not isinstance(value, float | np.floating | np.ndarray):
        return value
    array = np.array(value)
    if array.dtype not in (np.float32, np.float64):
        return value
    bits = array.view(f"u{array.itemsize}")
    inexact = (bits & (0xFF if array.itemsize == 4 else 0xFFFFFF)) != 0
    with np.errstate(all="ignore"):
        moved = bits ^ (1 + (bits // 4 + seed) % 3).astype(bits.dtype)
    bits[...] = np.where(inexact & np.isfinite(array), moved, bits)
    return array if isinstance(value, np.ndarray) else type(value)(array)
