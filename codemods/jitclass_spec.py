import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.classes import receiver_class
from numbafix.analysis.jitclasses import decorators_of, fields_in, spec_of
from numbafix.analysis.modules import Function, Module, Scope
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import has_fractions, is_integer
from numbafix.analysis.types.declared import dtype_named, numba_type
from numbafix.model import Severity
from numbafix.rewrite.checks import check_not_wider
from numbafix.rewrite.containers.type_names import field_type
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch, inserting
from numbafix.rule import Example, Problem, Stage, rule
from numbafix.values import (
    NONE,
    STR,
    UNKNOWN,
    Array,
    Scalar,
    Type,
    join_all,
    options,
)

EXAMPLE = Example(
    """
    from numba.experimental import jitclass

    @jitclass([("count", int)])
    class Tally:
        def __init__(self, count):
            self.count = count

    print(Tally(3).count)
    """,
    """
    from numba import types
    from numba.experimental import jitclass

    @jitclass([("count", types.int64)])
    class Tally:
        def __init__(self, count):
            self.count = count

    print(Tally(3).count)
    """,
)


@rule("jitclass-spec", "numba", Severity.ERROR, [EXAMPLE], stage=Stage.DECORATORS)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """The spec of a `jitclass` names Python's or NumPy's types, or does not fit its attributes.

    Such a type becomes Numba's, and a field that is also a property is left out.
    With `--run`, an attribute that the spec lacks is added, and one
    that is declared with another rank, dtype or kind than it is given is corrected.
    """
    refused = {rejection.function for rejection in project.observations.rejections}
    for cls in module.classes if "jitclass" in module.words else ():
        for decorator in decorators_of(project, cls):
            spec = spec_of(decorator)
            declared = fields_in(spec)
            for name, node in declared.items() if declared else ():
                if spec and any(child.name == name for child in cls.children):
                    message = f"The spec declares `{name}`, which is a property or a method."
                    yield Problem(node, message, "Leave it out.", partial(omit, spec, node))
                elif kind := foreign_type(project, node):
                    message = f"`{name}` is declared as `{ast.unparse(node)}`, no type of Numba's."
                    rewrite = partial(translate, cls, name, node, kind)
                    yield Problem(node, message, "Name Numba's type.", rewrite)
            methods = [child for child in cls.children if isinstance(child, Function)]
            if declared is not None and any(method.key in refused for method in methods):
                yield from misfits(project, cls, decorator, spec, declared)


def foreign_type(project: Project, node: ast.expr) -> Type | None:
    name = project.qualified(node) or ""
    if not name.startswith(("builtins.", "numpy.")):
        return None
    dtype = dtype_named(project.names, node)
    return STR if name == "builtins.str" else Scalar(dtype) if dtype else None


def misfits(
    project: Project,
    cls: Scope,
    decorator: ast.expr,
    spec: ast.expr | None,
    declared: dict[str, ast.expr],
) -> Iterator[Problem]:
    stores: dict[str, list[ast.Attribute]] = {}
    for method in (
        child for child in cls.children if isinstance(child, Function) and child.receiver
    ):
        for target in filter(tree.is_target, method.own(ast.Attribute)):
            if method.receiver and tree.last_name(target.value) == method.receiver.arg:
                stores.setdefault(target.attr, []).append(target)
    missing = {}
    for name, targets in stores.items():
        held = join_all(map(project.type_of, [*targets, *stored_outside(project, cls, name)]))
        if name not in declared and name not in cls.variables:
            missing[name] = held
        elif name in declared and differs(kind := type_named(project, declared[name]), held):
            message = f"`{name}` is declared as {kind}, but is given {held}."
            yield Problem(
                declared[name],
                message,
                "Declare that type.",
                partial(declare, declared[name], held),
            )
    if missing:
        first = stores[next(iter(missing))][0]
        message = f"The spec of `{cls.qualname}` lacks `{'`, `'.join(missing)}`."
        values = [tree.assigned_value(t) or t for name in missing for t in stores[name]]
        yield Problem(
            first, message, "Add each to the spec.", partial(add, decorator, spec, missing, values)
        )


def stored_outside(project: Project, cls: Scope, name: str) -> Iterator[ast.AST]:
    """The values that code outside all classes assigns to an attribute of this name."""
    for user in project.graph.dependents(cls.module):
        for target in filter(tree.is_target, user.mentions(name)):
            if isinstance(target, ast.Attribute) and not receiver_class(target.value):
                update = tree.parent(target)
                value = update.value if isinstance(update, ast.AugAssign) else None
                yield value or tree.assigned_value(target) or target


def type_named(project: Project, node: ast.expr) -> Type:
    match node:
        case ast.Call(args=[sample]) if project.called(node) == "numba.typeof":
            kind = project.type_of(sample)
            return kind if isinstance(kind, Array) and kind.dtype and kind.ndim else UNKNOWN
    return numba_type(node)


def differs(declared: Type, held: Type) -> bool:
    kinds = [kind for kind in options(held) if kind != NONE]
    if declared == UNKNOWN or UNKNOWN in kinds or not kinds:
        return False
    if isinstance(declared, Array) and all(
        isinstance(kind, Array) and kind.dtype and kind.ndim for kind in kinds
    ):
        return any(str(kind) != str(declared) for kind in kinds)
    return any(type(kind) is not type(declared) for kind in kinds) or NONE in options(held)


def declare(node: ast.expr, kind: Type, patch: Patch) -> None:
    patch.replace(node, field_type(patch, kind, node))


def omit(spec: ast.expr, kind: ast.expr, patch: Patch) -> None:
    if not isinstance(spec, ast.List) or not spec.elts[1:]:
        raise Decline("its spec is no list that is written out")
    position = next(n for n, item in enumerate(spec.elts) if tree.contains(item, kind))
    patch.edit_items(spec, inserting(position, [], replacing=1))


def translate(cls: Scope, name: str, node: ast.expr, kind: Type, patch: Patch) -> None:
    """Python never cast to the declared type, and Numba will."""
    project = patch.project
    for given in [*project.classes.self_attributes(cls, name), *stored_outside(project, cls, name)]:
        if is_integer(kind) and has_fractions(project.type_of(given)):
            raise Decline(f"`{name}` is given fractions, which that type would cut off", given)
    declare(node, kind, patch)


def add(
    decorator: ast.expr,
    spec: ast.expr | None,
    fields: dict[str, Type],
    values: list[ast.expr],
    patch: Patch,
) -> None:
    check_not_wider(patch, values)
    at = spec or decorator
    pairs = {f'"{name}"': field_type(patch, kind, at) for name, kind in fields.items()}
    listed = [f"({name}, {kind})" for name, kind in pairs.items()]
    match spec:
        case None:
            patch.replace(
                decorator,
                f"{patch.text(getattr(decorator, 'func', decorator))}([{', '.join(listed)}])",
            )
        case ast.List([*_, last]):
            is_column = tree.start(last)[0] > tree.start(spec)[0]
            patch.replace(
                last,
                (
                    f",\n{' ' * (last.col_offset - tree.statement_of(spec).col_offset)}"
                    if is_column
                    else ", "
                ).join([patch.text(last), *listed]),
            )
        case ast.Dict(values=[*_, last]):
            patch.replace(
                last, ", ".join([patch.text(last), *(f"{n}: {k}" for n, k in pairs.items())])
            )
        case _:
            raise Decline("its spec is no list or dict that is written out")
