"""Which of a compiled function's parameters get a plain list, dict or set from Python."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.calls import CallSite
from numbafix.analysis.flow import reads_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function, variable_of
from numbafix.values import NONE, NOTHING, UNKNOWN, DictOf, ListOf, Scalar, Type, join_all, options

_ARRAY_ATTRIBUTES = ("shape", "size", "ndim", "dtype", "T", "astype", "reshape")


@dataclass(frozen=True)
class PlainArgument:
    function: Function
    parameter: ast.arg
    value: Type  # of the plain containers only, with all that is stored into them
    sites: list[CallSite]  # the calls from Python that pass one, or may
    unseen: bool  # the run showed one arriving through a call that is not in sight
    certain: bool  # some call can pass nothing else

    @property
    def arguments(self) -> list[ast.expr]:
        return [value for site in self.sites if (value := site.argument(self.parameter))]


def plain_arguments(project: Project, module: Module, kind: type[Type]) -> Iterator[PlainArgument]:
    for function in project.cpu_functions(module):
        jit = project.jit(function)
        if jit and jit.dispatches and function.receiver is None:
            candidates = [p for p in function.parameters if _may_be_container(p)]
            sites = python_calls(project, function) if candidates else []
            for parameter in candidates if sites or project.seen(function) else ():
                if found := _plain_argument(project, function, parameter, sites, kind):
                    yield found


def python_calls(project: Project, function: Function) -> list[CallSite]:
    """The calls that cross from the interpreter into the compiled function."""
    jit = project.jit(function)
    sites = [s for s in project.calls.to(function) if s.certain and not project.is_compiled(s.call)]
    if jit and jit.application:  # `fast = njit(slow)` leaves `slow` a Python function
        return [s for s in sites if project.names.origins(s.call.func) != [function.node]]
    return sites


def plain_part(value: Type, kind: type[Type]) -> Type:
    """The alternatives that are Python's own containers of this kind."""
    found = (option for option in options(value) if isinstance(option, kind))
    return join_all(option for option in found if not getattr(option, "typed", False))


def _plain_argument(
    project: Project,
    function: Function,
    parameter: ast.arg,
    sites: list[CallSite],
    kind: type[Type],
) -> PlainArgument | None:
    seen = project.seen(function)
    shown = bool(seen and options(plain_part(seen.from_python.get(parameter.arg, UNKNOWN), kind)))
    passing, certain = [], shown
    for site in sites:
        argument = site.argument(parameter)
        if argument is None or _is_sorted_by_type(argument):
            continue
        passed = project.type_of(argument)
        plain = options(plain_part(passed, kind))
        # Lists beside numbers at one call are more likely the items of a mixed container,
        # and an empty one beside other things is a placeholder.
        blurred = any(isinstance(o, Scalar) and o != NONE for o in options(passed))
        blurred = blurred or (plain == (ListOf(NOTHING),) and len(options(passed)) > 1)
        if (plain and (shown or not blurred)) or (shown and UNKNOWN in options(passed)):
            passing.append(site)
            certain = certain or len(plain) == len([o for o in options(passed) if o != NONE])
    hidden = project.calls.escapes(function) or any(site.opaque for site in sites) or not sites
    unseen = shown and bool((seen and seen.called_from_outside) or (hidden and not passing))
    if kind is DictOf and passing:  # a solver or `map` that is handed the function gets dicts too
        receivers = (project.called(tree.parent(e)) for e in project.calls.escapes(function))
        unseen = unseen or any(name and not name.startswith("numba.") for name in receivers)
    if not passing and not unseen:
        return None
    passed = join_all(project.type_of(a) for site in passing if (a := site.argument(parameter)))
    value = plain_part(
        join_all(
            [
                project.type_of(parameter),
                seen.from_python[parameter.arg] if seen and shown else passed,
            ]
        ),
        kind,
    )
    return (
        PlainArgument(function, parameter, value, passing, unseen, certain)
        if options(value)
        else None
    )


def _may_be_container(parameter: ast.arg) -> bool:
    """Not if it is used as only a number or an array can be. This spares most type inference."""
    for read in reads_of(parameter):
        holder = tree.parent(read)
        as_array = isinstance(holder, ast.Attribute) and holder.attr in _ARRAY_ATTRIBUTES
        as_number = isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.Div | ast.Pow)
        if (as_array or as_number) and not tree.is_conditional(read):
            return False
    return True


def _is_sorted_by_type(argument: ast.expr) -> bool:
    """Whether the caller tests the type of this variable, and so may have converted it."""
    variable = variable_of(argument)
    holders = (tree.parent(read) for read in (variable.reads if variable else ()))
    return any(
        isinstance(h, ast.Call) and ast.unparse(h.func) in ("isinstance", "type") for h in holders
    )
