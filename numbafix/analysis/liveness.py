"""Which names code reads and sets, and which of them are still needed at each statement."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.modules import variable_of


def names_read(node: ast.AST) -> frozenset[str]:
    """Leaving out the variables of the comprehensions in it."""
    inner = {part for part in ast.walk(node) if isinstance(part, tree.Comprehension)}
    return frozenset(
        name.id
        for name in tree.find(node, ast.Name)
        if isinstance(name.ctx, ast.Load) or isinstance(tree.parent(name), ast.AugAssign)
        if not ((variable := variable_of(name)) and variable.scope.node in inner)
    )


def names_bound(node: ast.AST) -> frozenset[str]:
    return frozenset(n.id for n in tree.find(node, ast.Name) if isinstance(n.ctx, ast.Store))


def live_names(block: list[ast.stmt]) -> dict[ast.stmt, frozenset[str]]:
    """For each statement, the names that may be read after it before they are set again."""
    found: dict[ast.stmt, frozenset[str]] = {}
    _live_before(block, frozenset(), frozenset(), frozenset(), found)
    return found


def _live_before(
    block: list[ast.stmt],
    live: frozenset[str],
    at_break: frozenset[str],
    at_continue: frozenset[str],
    found: dict[ast.stmt, frozenset[str]],
) -> frozenset[str]:
    for statement in reversed(block):
        found[statement] = live
        match statement:
            case ast.If(test=test, body=body, orelse=orelse):
                arms = (_live_before(b, live, at_break, at_continue, found) for b in (body, orelse))
                live = names_read(test).union(*arms)
            case ast.For(iter=test) | ast.While(test=test):
                after = _live_before(statement.orelse, live, at_break, at_continue, found)
                is_for = isinstance(statement, ast.For)
                head = after if is_for else after | names_read(test)
                own = names_bound(getattr(statement, "target", test))
                for _ in range(2):  # the second round sees what the first carries back
                    head |= _live_before(statement.body, head, live, head, found) - own
                live = head | names_read(test)
            case ast.Break():
                live = at_break
            case ast.Continue():
                live = at_continue
            case ast.Return() | ast.Raise():
                live = names_read(statement)
            case ast.Assign(targets=targets):
                live = live.difference(*map(names_bound, targets)) | names_read(statement)
            case _:
                live |= names_read(statement)
    return live
