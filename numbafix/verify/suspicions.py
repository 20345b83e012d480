"""Differences that the source shows, and that no example could: nothing varies or observes them."""

import ast
import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from numbafix.verify.changes import Change, Changes
from numbafix.verify.compare import Comparison, Tolerance
from numbafix.verify.outline import Function, Outline

_CONTAINERS = frozenset({"array", "asarray", "tuple", "list", "List"})
_MUTATORS = frozenset({"append", "extend", "insert", "add", "update", "pop", "clear", "fill"})


def suspicions(changes: Changes, change: Change) -> Iterator[str]:
    old, new = change.old, change.new
    if old is None or not change.edited:
        return
    file = changes.new[change.key.path]
    if new is None:
        yield from _still_used(old, file)
        return
    yield from _other_literals(old, new)
    if old.node and new.node:
        yield from _lost_globals(changes, old, new)
        yield from _loops_left_to_python(old, new)
        if old.key != new.key:
            yield from _still_used(old, file)
        elif old.parameters != new.parameters:
            yield from _stale_calls(new, file)
            yield from _renamed_parameters(old, new) if changes.is_public(old) else ()


def _other_literals(old: Function, new: Function) -> Iterator[str]:
    """Another number or text in the same place. Another layout of a table is left to the tests."""
    before, after = _literals(old), _literals(new)
    for name in sorted(before.keys() & after.keys()):
        found = Comparison(Tolerance(0, 0)).values(name, before[name], after[name])
        if found and not found.structural and isinstance(found.old, int | float | str):
            place = f"the default of `{found.place}`" if old.node else f"`{found.place}`"
            yield f"{place} is {found.new!r}, where the original's is {found.old!r}"


def _literals(function: Function) -> dict[str, Any]:
    found = {}
    for name, node in _defaults(function) if function.node else _constants(function):
        if isinstance(node, ast.Call) and len(node.args) == 1 and _last(node.func) in _CONTAINERS:
            node = node.args[0]
        with contextlib.suppress(ValueError, TypeError):
            found[name] = ast.literal_eval(node)
    return found


def _defaults(function: Function) -> Iterator[tuple[str, ast.expr]]:
    assert function.node is not None
    given = function.node.args
    positional = reversed([*given.posonlyargs, *given.args])
    pairs = (
        *zip(positional, reversed(given.defaults), strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    )
    return ((parameter.arg, default) for parameter, default in pairs if default)


def _constants(top: Function) -> Iterator[tuple[str, ast.expr]]:
    """The names that a module or a class binds once."""
    times = Counter((s.position, name) for s in top.statements for name in s.bound)
    for statement in top.statements:
        match statement.node:
            case (
                ast.Assign(targets=[ast.Name(name)], value=value)
                | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
            ) if times[statement.position, name] == 1:
                owners = (p for p in statement.position.split("/") if p[:1].isupper())
                yield ".".join([*owners, name]), value


def _lost_globals(changes: Changes, old: Function, new: Function) -> Iterator[str]:
    """Shared state that the function has stopped reading or writing, and is not handed either."""
    file = changes.new[new.key.path]
    others = [f for f in file.functions.values() if f is not new]
    written = _globals_written(old)
    data = {n for s in file.top.statements if isinstance(s.node, ast.Assign) for n in s.bound}
    data |= {n for s in file.top.statements if isinstance(s.node, ast.AnnAssign) for n in s.bound}
    for name in sorted(data & (_globals_read(old) | written) - new.free_names):
        if name in _globals_written(new) or _is_handed(changes, name, new):
            continue
        readers = (f for f in (*others, file.top) if name in _globals_read(f))
        if name in written and (reader := next(readers, None)):
            yield f"it no longer writes to `{name}`, which `{reader.key.qualname}` reads"
        elif writer := next((f for f in others if name in _globals_written(f)), None):
            yield f"it no longer reads `{name}`, which `{writer.key.qualname}` changes"


def _is_handed(changes: Changes, name: str, function: Function) -> bool:
    """Whether changed code may do for the function what it did itself with this global."""
    for change in changes.functions.values():
        if change.edited and change.new and name in change.new.free_names | _loaded(change.new):
            if change.new.node or any(function.name in s.names for s in change.required):
                return True
    return False


def _nodes(function: Function) -> Iterator[ast.AST]:
    return (node for statement in function.statements for node in statement.head)


def _loaded(function: Function) -> set[str]:
    names = (node for node in _nodes(function) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}


def _globals_read(function: Function) -> set[str]:
    return _loaded(function) & function.free_names if function.node else _loaded(function)


def _globals_written(function: Function) -> set[str]:
    declared, edited = set(), set()
    for node in _nodes(function):
        match node:
            case ast.Global(names):
                declared.update(names)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                edited.add(_root(node))
            case ast.Call(func=ast.Attribute(attr=method) as callee) if method in _MUTATORS:
                edited.add(_root(callee))
    return declared | (edited & _globals_read(function))


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _last(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def _loops_left_to_python(old: Function, new: Function) -> Iterator[str]:
    """Calling some compiled helper does not make up for a decorator that was dropped."""
    if old.looks_jitted and not old.bare_jit and not new.decorators:
        before, after = (
            {ast.dump(s.node) for s in f.statements if isinstance(s.node, ast.For | ast.While)}
            for f in (old, new)
        )
        if before and before <= after:
            yield "it has lost its decorator, and all its loops run as plain Python"


def _still_used(old: Function, file: Outline) -> Iterator[str]:
    bound = {name for statement in file.top.statements for name in statement.bound}
    if old.key.qualname == old.name and not bound & {old.name, "*"}:
        for user in (*file.functions.values(), file.top):
            if old.name in _globals_read(user) and not user.is_nested:
                yield f"`{old.name}` is gone, and `{user.key.qualname}` still uses it"


def _renamed_parameters(old: Function, new: Function) -> Iterator[str]:
    assert old.node is not None
    if len(old.parameters) == len(new.parameters):
        for parameter in (*old.node.args.args, *old.node.args.kwonlyargs):
            if parameter.arg not in (*new.parameters, "self", "cls"):
                yield f"it is public, and no longer takes the keyword `{parameter.arg}`"


def _stale_calls(function: Function, file: Outline) -> Iterator[str]:
    """Calls in its own file that were not brought in line with its new parameters."""
    wrapped = len(function.decorators) > function.looks_jitted  # a wrapper may take others
    ufunc = any("vectorize" in text or "stencil" in text for text in function.decorators)
    if function.key.qualname != function.name or wrapped or ufunc:
        return
    for user in (*file.functions.values(), file.top):
        for node in _nodes(user) if function.name in _globals_read(user) else ():
            match node:
                case ast.Call(func=ast.Name(function.name)) if not _fits(node, function):
                    yield f"the call on line {node.lineno} does not fit its new parameters"


def _fits(call: ast.Call, function: Function) -> bool:
    assert function.node is not None
    given = function.node.args
    keywords = {keyword.arg for keyword in call.keywords}
    unpacks = None in keywords or any(isinstance(a, ast.Starred) for a in call.args)
    if unpacks or given.vararg or given.kwarg:
        return True
    positional = [parameter.arg for parameter in (*given.posonlyargs, *given.args)]
    rest = set(function.parameters) - set(positional[: len(call.args)])
    required = rest - dict(_defaults(function)).keys()
    return len(call.args) <= len(positional) and required <= keywords <= rest
