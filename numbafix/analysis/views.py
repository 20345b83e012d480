"""Whether an array is written through, under its own name or through a view of it."""

import ast
from collections.abc import Iterator

from numbafix.analysis import tree
from numbafix.analysis.containers.usage import mentions_of
from numbafix.analysis.effects import MUTATING_METHODS, has_effects
from numbafix.analysis.flow import reads_of
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import function_of, variable_of
from numbafix.analysis.types.algebra import number_dtype

_VIEWS = frozenset(
    ["T", "flat", "real", "imag", "reshape", "ravel", "transpose", "view", "asarray", "expand_dims"]
)


def base_of(node: ast.expr) -> ast.expr:
    """The `a` of `a[i].T`."""
    while isinstance(node, ast.Subscript) or getattr(node, "attr", None) == "T":
        node = vars(node)["value"]
    return node


def writes_through(
    project: Project, node: ast.expr, seen: set[ast.AST] | None = None
) -> Iterator[ast.AST]:
    """The places that write to this array, followed into callees and out to callers.

    A `return` is among them if it hands the array to callers that are out of sight.
    """
    seen = set() if seen is None else seen
    if node in seen:
        return
    seen.add(node)
    holder = tree.parent(node)
    if _is_written(project, node, holder):
        yield holder
    elif isinstance(holder, ast.Return) and (function := function_of(node)):
        if project.hidden_callers(function):
            yield holder
    for alias in _aliases(project, node, holder):
        yield from writes_through(project, alias, seen)


def may_change(project: Project, read: ast.Name) -> bool:
    """Whether this reads data from outside its function that is rebound or written to."""
    variable = variable_of(read)
    if variable is None or variable.scope.owner is function_of(read):
        return False
    bindings = [origin for origin in project.names.origins(read) if isinstance(origin, ast.Name)]
    if len(bindings) > 1 or any(map(tree.loops_around, bindings)):
        return True
    return any(_is_changed(project, binding) for binding in bindings)


def _is_changed(project: Project, binding: ast.Name) -> bool:
    is_number = number_dtype(project.type_of(binding)) is not None
    for mention in mentions_of(project, binding):
        if isinstance(mention, ast.Attribute) and tree.is_target(mention):
            return True
        writes = () if is_number or mention is binding else writes_through(project, mention)
        if any(not isinstance(write, ast.Return) for write in writes):
            return True
    return False


def _is_written(project: Project, node: ast.expr, holder: ast.AST) -> bool:
    match holder:
        case ast.Subscript(value=container, ctx=ast.Store()):
            return container is node
        case ast.AugAssign(target=target):
            return target is node
        case ast.Attribute(attr=method):
            return method in MUTATING_METHODS
        case ast.keyword(arg="out"):
            return True
        case ast.Call() if node in holder.args and not project.calls.targets(holder):
            as_output = holder.args.index(node) > 0 and isinstance(tree.parent(holder), ast.Expr)
            printing = project.called(holder) == "builtins.print"
            return not printing and (as_output or has_effects(project, holder))
    return False


def _aliases(project: Project, node: ast.expr, holder: ast.AST) -> Iterator[ast.expr]:
    bindings: list[ast.AST] = [*tree.assigned_targets(node)]
    match holder:
        case ast.Subscript(value=container, ctx=ast.Load()) if container is node:
            yield holder
        case ast.Attribute(attr=name) if name in _VIEWS:
            yield tree.call_of(holder) or holder
        case ast.Tuple() | ast.IfExp() if not bindings:
            yield holder
        case ast.For(target=target):
            bindings.append(target)
        case ast.Return() if function := function_of(node):
            yield from (site.call for site in project.calls.to(function))
        case ast.Call():
            name = (project.called(holder) or "").rpartition(".")[2]
            if name in _VIEWS or name in ("zip", "enumerate"):
                yield holder
            bindings += filter(None, (s.parameter(node) for s in project.calls.targets(holder)))
    for binding in bindings:
        for name_node in ast.walk(binding) if isinstance(binding, ast.Tuple) else [binding]:
            yield from reads_of(name_node)
