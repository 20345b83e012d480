"""Generator expressions and comprehensions, written out as loops that allocate nothing."""

import ast
from collections.abc import Callable

from numbafix.analysis import tree
from numbafix.analysis.flow import dominates, may_follow
from numbafix.analysis.scopes import Variable, scope_made_by, variable_of
from numbafix.rewrite import layout
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import helper_name, outer_locals
from numbafix.rewrite.patch import Patch

Lazy = ast.GeneratorExp | ast.ListComp | ast.SetComp


def as_loops(patch: Patch, node: tree.Comprehension, body: str) -> str:
    """The `for` and `if` clauses of `node` as nested blocks around `body`."""
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = f"if {patch.item(test)}:\n{layout.indented(body)}"
        header = f"for {patch.text(clause.target)} in {patch.item(clause.iter)}:"
        body = f"{header}\n{layout.indented(body)}"
    return body


def free_loop_variables(patch: Patch, node: tree.Comprehension) -> None:
    """Rename the variables of `node` that would clash once they belong to its function."""
    for variable in scope_made_by(node).variables.values():
        if _would_leak(variable, node):
            fresh = patch.names.fresh(f"each_{variable.name}", node)
            for mention in [*variable.bindings, *variable.reads]:
                patch.replace(mention, fresh)


def call_of_helper(patch: Patch, node: ast.expr, purpose: str, body: Callable[[], str]) -> str:
    """A call of a new compiled function with this body, given the variables that `node` reads."""
    names = outer_locals(node)
    for name in names:
        origins = patch.project.names.origins(name)
        if any(not isinstance(origin, ast.Name | ast.arg) for origin in origins):
            raise Decline(f"`{name.id}` is a local function or import, which cannot be passed on")
    parameters = ", ".join(name.id for name in names)
    code = f"@{patch.names.of('numba.njit', node)}\ndef __NAME__({parameters}):\n"
    helper = patch.names.define(helper_name(node, purpose), code + layout.indented(body()), node)
    return f"{helper}({parameters})"


def _would_leak(variable: Variable, node: tree.Comprehension) -> bool:
    function = variable.scope.owner
    for other in function.all(ast.Name):
        seen = variable_of(other)
        if other.id != variable.name or _is_private(other, node):
            continue
        if seen is None or seen.scope is not function or tree.contains(node, other):
            return True
        is_read = isinstance(other.ctx, ast.Load) or isinstance(tree.parent(other), ast.AugAssign)
        if is_read and may_follow(other, node):
            later = (b for b in seen.bindings if tree.start(b) > tree.end(node))
            if not any(dominates(binding, other) for binding in later):
                return True
    return False


def _is_private(name: ast.Name, node: tree.Comprehension) -> bool:
    """Whether a name belongs to a comprehension that cannot see the variables of `node`."""
    variable = variable_of(name)
    if variable is None or variable.scope is variable.scope.owner:
        return False
    return variable.scope.node is node or not tree.contains(variable.scope.node, node)
