"""Guards against the silent cast of what is put in a container, or looked up in it, to its type."""

import ast
from collections.abc import Iterator

from numbafix.analysis import tree
from numbafix.analysis.containers.usage import Usage
from numbafix.analysis.dataflow import feeding
from numbafix.analysis.integers import constant_integer
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import has_fractions, is_integer, is_known, number_dtype
from numbafix.model import Basis
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.values import UNKNOWN, TupleOf, Type, options

_SMALL = ("int8", "uint8", "int16", "uint16")
_TAKE_A_KEY = ("add", "discard", "get", "pop", "remove", "setdefault")


def is_cut(held: Type, given: Type) -> bool:
    """Whether a value is known to lose its fraction, or may wrap round, in the other type."""
    if isinstance(held, TupleOf) and isinstance(given, TupleOf):
        return any(map(is_cut, held.items, given.items))
    dtype = number_dtype(held)
    wraps = dtype in _SMALL and is_integer(given) and number_dtype(given) != dtype
    return wraps or (is_integer(held) and has_fractions(given))


def require_fitting_keys(patch: Patch, usage: Usage, held: Type | None = None) -> None:
    """For a dict or a set. One that starts empty has the type of its first key."""
    project, keys = usage.project, sorted(keys_given(usage), key=tree.start)
    for key in keys:
        held = held or project.type_of(key)
        if is_cut(held, project.type_of(key)) and not _fits_any(project, key):
            raise Decline(f"compiled code would turn `{ast.unparse(key)}` into {held}", key)
        if is_integer(held) and UNKNOWN in options(project.type_of(key)):
            behind = feeding(project, [key], lambda node: is_known(project.type_of(node)))
            if any(isinstance(node, ast.arg) for node in behind):
                patch.rely_on(f"`{ast.unparse(key)}` is an integer", Basis.TESTABLE)


def widening_list(patch: Patch, items: str, at: ast.AST) -> str:
    """Numba widens the list of a comprehension to hold what is added, but not one from `list`."""
    item = patch.names.fresh("item", at)
    return f"[{item} for {item} in {items}]"


def _fits_any(project: Project, node: ast.expr | None) -> bool:
    return constant_integer(project, node) in range(128)


def keys_given(usage: Usage) -> Iterator[ast.expr]:
    for use in usage.uses:
        match use.holder:
            case ast.Attribute(attr=method) if call := tree.call_of(use.holder):
                yield from call.args[:1] if method in _TAKE_A_KEY else ()
            case ast.Subscript(slice=key) | ast.Compare(key, [ast.In() | ast.NotIn()]):
                yield from [key] if key is not use.node else ()
