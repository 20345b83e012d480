"""Where an extracted method can leave its object in another state than the original did."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.flow import may_follow
from numbafix.analysis.methods import Access
from numbafix.analysis.project import Project, place
from numbafix.analysis.raising import Raise, handler_awaiting, raises_at
from numbafix.analysis.types.algebra import has_fractions
from numbafix.rewrite.methods.state import State
from numbafix.rewrite.patch import Patch
from numbafix.values import INT, UNKNOWN, Type, options


def state_caveats(patch: Patch, state: State) -> None:
    if state.outputs:
        _failing_midway(patch, state)
        _widened_integers(patch, state)


def _failing_midway(patch: Patch, state: State) -> None:
    """The wrapper stores attributes only on a return, which shows if the program goes on."""
    project, name = patch.project, state.method.name
    failures = _late_failures(project, state)
    for node, failure in failures:
        if handler := handler_awaiting(project, node, failure.exception):
            patch.assume(
                f"nothing that handles an error at {place(handler)} needs the attributes that "
                f"`{name}` rebound before it failed at {place(failure.node)}"
            )
            return
    if failures and project.hidden_callers(state.method):
        patch.note(
            f"If `{name}` fails midway, its attributes keep their values from before the call."
        )


def _late_failures(project: Project, state: State) -> list[tuple[ast.AST, Raise]]:
    """The errors, other than of its own `raise` statements, that may follow a rebinding."""
    return [
        (node, failure)
        for node in ast.walk(state.method.node)
        if isinstance(node, ast.expr | ast.AugAssign)
        and any(_comes_after(node, write) for write in state.writes)
        for failure in raises_at(project, node)
        if failure.either_way
    ]


def _comes_after(node: ast.AST, write: ast.AST) -> bool:
    """A target stands first in its statement, but is assigned last."""
    if tree.statement_of(node) is tree.statement_of(write):
        return bool(tree.loops_around(write))
    return may_follow(node, write)


def _widened_integers(patch: Patch, state: State) -> None:
    """A compiled variable has one type, so an integer that is only passed through is widened."""
    project = patch.project
    for path in (path for path in state.outputs if path in state.inputs):
        writes = [(a, sure) for a, sure in state.accesses if a.path == path and a.rebinds]
        if any(sure and not tree.loops_around(access.node) for access, sure in writes):
            continue
        node = writes[0][0].node
        stored = [_stored_type(project, access) for access, _ in writes]
        floats = any(map(has_fractions, stored))
        if not floats and not any(UNKNOWN in options(value) for value in stored):
            continue
        if not _starts_as_integer(project, node):
            continue
        shown = ast.unparse(node)
        if floats and not any(sure for _, sure in writes):
            patch.assume(f"an integer in `{shown}` may come back as an equal float")
        else:
            patch.note(f"A call that leaves an integer in `{shown}` alone may make it a float.")


def _stored_type(project: Project, access: Access) -> Type:
    update = tree.parent(access.node)
    if isinstance(update, ast.AugAssign) and not isinstance(update.op, ast.Div):
        return project.type_of(update.value)
    return project.type_of(tree.assigned_value(access.node) or access.node)


def _starts_as_integer(project: Project, attribute: ast.Attribute) -> bool:
    cls = project.calls.instance_of(attribute.value)
    if cls is None:
        return False
    mentions = project.classes.self_attributes(cls, attribute.attr)
    bindings = [*project.classes.member(cls, attribute.attr), *filter(tree.is_target, mentions)]
    values = filter(None, map(tree.assigned_value, bindings))
    return any(INT in options(project.type_of(value)) for value in values)
