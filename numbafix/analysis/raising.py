"""Which exceptions some code may raise, as plain Python and when compiled."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.flow import reaching
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function
from numbafix.values import Array, DictOf, options

_SILENT = frozenset(
    """builtins.len builtins.abs builtins.float builtins.range builtins.bool builtins.print
    builtins.enumerate builtins.zip math.sin math.cos math.atan math.atan2 math.hypot math.tanh
    math.fabs math.isnan math.isinf numpy.zeros numpy.ones numpy.empty numpy.eye numpy.abs
    numpy.sqrt numpy.exp numpy.log numpy.sin numpy.cos numpy.sum""".split()
)
_DIVISIONS = (ast.Div, ast.FloorDiv, ast.Mod)


@dataclass(frozen=True)
class Raise:
    node: ast.AST
    exception: str  # a class's last name; empty where it is not known
    only_in_python: bool = False  # compiled code goes on, with a NaN or with what is in memory
    only_compiled: bool = False


def raises(
    project: Project, block: list[ast.stmt], active: tuple[Function, ...] = ()
) -> Iterator[Raise]:
    """Those of these statements and of the project's functions that they call."""
    for node in (node for statement in block for node in ast.walk(statement)):
        match node:
            case ast.Raise(exc=raised):
                named = raised.func if isinstance(raised, ast.Call) else raised
                yield Raise(node, ast.unparse(named).rpartition(".")[2] if named else "")
            case ast.Assert():
                yield Raise(node, "AssertionError")
            case ast.BinOp(a, op, b) | ast.AugAssign(a, op, b) if isinstance(op, _DIVISIONS):
                if not tree.literal(b) or tree.literal(b) is ...:
                    numpy = _is_numpy(project, a) or _is_numpy(project, b)
                    yield Raise(node, "ZeroDivisionError", only_compiled=numpy)
            case ast.Subscript(value=container) if getattr(container, "attr", "") != "shape":
                found = options(project.type_of(container))
                if any(isinstance(option, DictOf) for option in found):
                    if isinstance(node.ctx, ast.Load):
                        yield Raise(node, "KeyError")
                else:
                    yield Raise(node, "IndexError", only_in_python=True)
            case ast.Call() if not isinstance(tree.parent(node), ast.Raise):
                yield from _of_call(project, node, active)


def _of_call(project: Project, call: ast.Call, active: tuple[Function, ...]) -> Iterator[Raise]:
    name = project.called(call) or ""
    if sites := project.calls.targets(call):
        for function in {site.function for site in sites} - set(active):
            yield from raises(project, function.node.body, (*active, function))
    elif name.startswith("numpy.linalg."):
        yield Raise(call, "LinAlgError")
    elif name.startswith("math.") or name == "builtins.int":
        if name not in _SILENT:
            yield Raise(call, "ValueError", only_in_python=True)
            yield Raise(call, "OverflowError", only_in_python=True)
    elif name not in _SILENT and getattr(call.func, "attr", "") not in ("append", "copy"):
        yield Raise(call, "")


def _is_numpy(project: Project, node: ast.AST, seen: frozenset[ast.AST] = frozenset()) -> bool:
    """Whether a number comes out of an array, so that it divides by zero without raising."""
    match node:
        case ast.Subscript(value=container):
            found = options(project.type_of(container))
            sized = getattr(container, "attr", "") == "shape"
            return not sized and not any(isinstance(option, DictOf) for option in found)
        case ast.BinOp(left=left, right=right):
            return _is_numpy(project, left, seen) or _is_numpy(project, right, seen)
        case ast.UnaryOp(operand=operand):
            return _is_numpy(project, operand, seen)
        case ast.Call():
            name = project.called(node) or ""
            passes_on = name in ("builtins.abs", "builtins.min", "builtins.max", "builtins.sum")
            return passes_on or not name.startswith(("builtins.", "math."))
        case ast.Name() if node not in seen:
            if any(isinstance(option, Array) for option in options(project.type_of(node))):
                return True
            sources = (value for b in reaching(node) for value in _sources(project, b))
            return any(_is_numpy(project, source, seen | {node}) for source in sources)
    return False


def _sources(project: Project, binding: ast.AST) -> Iterator[ast.AST]:
    function, holder = vars(binding)["scope"].owner, tree.parent(binding)
    if isinstance(binding, ast.arg) and isinstance(function, Function):
        yield from filter(None, (site.argument(binding) for site in project.calls.to(function)))
    elif value := tree.assigned_value(binding):
        yield value
    elif isinstance(holder, ast.AugAssign):
        yield from (holder.value, binding)
    elif isinstance(statement := tree.statement_of(binding), ast.For):
        counts = project.called(statement.iter) in ("builtins.range", "numba.prange")
        yield from () if counts else [ast.Subscript(statement.iter)]  # type: ignore[call-arg]
