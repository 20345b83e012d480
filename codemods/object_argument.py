import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.calls import CallSite
from numbafix.analysis.certainty import always_runs
from numbafix.analysis.containers.usage import Does, Usage, Use, usage_of
from numbafix.analysis.effects import effects, reachable
from numbafix.analysis.modules import Module
from numbafix.analysis.objects import ObjectArgument, object_arguments
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.containers.fields import Field, can_split, pass_fields
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.hoisting import hoisting_obstacle
from numbafix.rewrite.patch import Patch, written_arguments
from numbafix.rule import Example, Problem, Stage, rule

EXAMPLE = Example(
    """
    from dataclasses import dataclass
    from numba import njit

    @dataclass
    class Loan:
        rate: float
        years: int

    @njit
    def owed(amount, loan):
        return amount * (1 + loan.rate) ** loan.years

    loan = Loan(0.05, 3)
    print(owed(100.0, loan))
    """,
    """
    from dataclasses import dataclass
    from numba import njit

    @dataclass
    class Loan:
        rate: float
        years: int

    @njit
    def owed(amount, rate, years):
        return amount * (1 + rate) ** years

    loan = Loan(0.05, 3)
    print(owed(100.0, loan.rate, loan.years))
    """,
)


@rule("object-argument", "methods", Severity.ERROR, [EXAMPLE], stage=Stage.STRUCTURE)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A dataclass, a namespace or another ordinary object is passed to a compiled function.

    Numba has no type for it. If the function only reads its attributes, it takes those instead, and
    so do the functions that it hands the object on to. Where a caller is out of sight, or cannot
    read them itself, a thin wrapper keeps the old signature.
    """
    for found in object_arguments(project, module):
        yield Problem(
            found.parameter,
            f"`{found.function.name}` is given a `{found.kind}` as `{found.parameter.arg}`, "
            "and Numba has no type for a Python object.",
            "Pass the attributes that it reads, or make the class a `NamedTuple` or a `jitclass`.",
            partial(rewrite, found),
        )


def rewrite(found: ObjectArgument, patch: Patch) -> None:
    project, whole = patch.project, found.parameter
    usage = usage_of(project, [whole], 1)
    uses = [use for use in usage.uses if use.does is not Does.PASS]
    fields = list(filter(None, map(attribute_read, uses)))
    if not fields or len(fields) < len(uses):
        other = next((use.node for use in uses if not attribute_read(use)), whole)
        raise Decline(f"`{whole.arg}` is needed for more than reading its attributes", other)
    in_place = all(can_expand(project, site, whole) for site in found.sites)
    wrapped = not in_place or project.hidden_callers(found.function) is not None
    for parameter in dict.fromkeys([whole, *usage.parameters]):
        if not can_split(project, parameter, wrapped=wrapped and parameter is whole):
            raise Decline(
                f"several parameters cannot take the place of `{parameter.arg}`", parameter
            )
    require_settled(project, found, {str(field.key) for field in fields})
    assume_readable(patch, found, usage, fields)
    pass_fields(patch, whole, usage, attribute_read, wrapped=wrapped)
    patch.title = f"Pass the attributes that it reads from `{whole.arg}`, one by one."


def attribute_read(use: Use) -> Field | None:
    match use.holder:
        case ast.Attribute(attr=name, ctx=ast.Load()) as read if not tree.call_of(read):
            return None if name.startswith("__") else Field(read, name)
    return None


def can_expand(project: Project, site: CallSite, whole: ast.arg) -> bool:
    """Whether the call itself can read the attributes: no later argument may change them."""
    given, own = written_arguments(site.call), site.argument(whole)
    if own is None or site.opaque or (not tree.is_simple(own) and hoisting_obstacle(project, own)):
        return False
    later = (
        effect for other in given[given.index(own) + 1 :] for effect in effects(project, other)
    )
    return all(project.called(effect) not in (None, "builtins.setattr") for effect in later)


def require_settled(project: Project, found: ObjectArgument, names: set[str]) -> None:
    """The attributes are now read before the call, so nothing may rebind one during it."""
    if found.function.is_generator:
        raise Decline("a generator would see what its caller changes between two values")
    for function in reachable(project, found.function):
        for node in function.all(ast.Attribute):
            if node.attr in names and tree.is_target(node):
                raise Decline(f"an attribute `{node.attr}` is assigned during the call", node)


def assume_readable(patch: Patch, found: ObjectArgument, usage: Usage, fields: list[Field]) -> None:
    """Each attribute is now read exactly once, even where the function would have skipped it."""
    classes = patch.project.classes
    handed_on = all(always_runs(use.node) for use in usage.doing(Does.PASS))
    sure = {field.key for field in fields if handed_on and always_runs(field.node)}
    seen = patch.project.seen(found.function)
    shown = dict(getattr(seen and seen.parameters.get(found.parameter.arg), "attributes", ()))
    for name in dict.fromkeys(str(field.key) for field in fields):
        read = f"`{found.parameter.arg}.{name}`"
        members = (
            member
            for cls in found.classes
            for hook in (name, "__getattr__", "__getattribute__")
            for member in classes.member(cls, hook) + classes.overrides(cls, hook)
        )
        given = found.complete and all(classes.always_has(cls, name) for cls in found.classes)
        if any(map(is_computed, members)):
            patch.assume(f"{read} can be computed once, before the call")
        elif not given and name not in sure:
            patch.assume(f"{read} always exists", confirmed=name in shown)


def is_computed(member: ast.AST) -> bool:
    """A property, or what may be another descriptor."""
    declared = isinstance(tree.parent(member), ast.AnnAssign)
    is_made = isinstance(tree.assigned_value(member), ast.Call) and not declared
    return is_made or isinstance(member, ast.FunctionDef)
