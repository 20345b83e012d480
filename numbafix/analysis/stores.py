"""What is put into a container after it is made, under its own name or an alias."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.flow import reads_of


@dataclass(frozen=True)
class Store:
    """`container[*path][key] = value`, or `container[*path].append(value)`."""

    node: ast.AST  # the subscript that is assigned to, or the call
    path: tuple[ast.expr | None, ...]  # the indices that lead to the inner container
    key: ast.expr | None
    value: ast.expr | None  # None: the type of the subscript `node` as a target
    many: bool = False  # `value` is an iterable of items, as for `extend`


def stores_through(node: ast.expr) -> list[Store]:
    """The stores made through this mention of a container."""
    return list(_stores(node, (), set()))


def stores_after(binding: ast.AST) -> list[Store]:
    """The stores made through any name that this binding reaches."""
    seen = {binding}
    return [store for read in reads_of(binding) for store in _stores(read, (), seen)]


def _stores(
    node: ast.expr, path: tuple[ast.expr | None, ...], seen: set[ast.AST]
) -> Iterator[Store]:
    holder = tree.parent(node)
    aliases: list[tuple[ast.AST, tuple[ast.expr | None, ...]]] = []
    if isinstance(holder, ast.Subscript) and holder.value is node:
        sliced = isinstance(holder.slice, ast.Slice)
        if isinstance(holder.ctx, ast.Store):
            value = tree.assigned_value(holder)
            yield Store(holder, path, None if sliced else holder.slice, value, many=sliced)
        elif isinstance(holder.ctx, ast.Load) and not sliced:
            yield from _stores(holder, (*path, holder.slice), seen)
    elif isinstance(holder, ast.Attribute) and (call := tree.call_of(holder)) and call.args:
        if holder.attr in ("append", "add", "insert", "extend", "update"):
            yield Store(call, path, None, call.args[-1], many=holder.attr in ("extend", "update"))
        elif holder.attr == "setdefault":
            yield Store(call, path, call.args[0], call.args[-1])
            yield from _stores(call, (*path, call.args[0]), seen)
    elif isinstance(holder, ast.For) and holder.iter is node:
        aliases = [(holder.target, (*path, None))]
    else:
        aliases = [(target, path) for target in tree.assigned_targets(node)]
    for target, inner in aliases:
        if isinstance(target, ast.Name) and target not in seen:
            seen.add(target)
            for read in reads_of(target):
                yield from _stores(read, inner, seen)
