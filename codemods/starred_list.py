import ast
from collections.abc import Iterator
from functools import partial
from typing import cast

from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.flow import expression_of
from numbafix.analysis.modules import Module, function_of
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.checks import check_before
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.expressions import as_tuple_for
from numbafix.rewrite.hoisting import hoist, hoisting_obstacle
from numbafix.rewrite.kernels import tuple_maker
from numbafix.rewrite.patch import Patch, inserting, written_arguments
from numbafix.rule import Example, Problem, rule
from numbafix.values import Array, ListOf

BEFORE = """
    import math
    from numba import njit

    @njit
    def diagonal(side):
        legs = [side, 2 * side]
        return math.hypot(*legs)

    print(diagonal(1.5))
    """
EXAMPLE = Example(BEFORE, BEFORE.replace("[side, 2 * side]", "(side, 2 * side)"))


@rule("starred-list", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A list or an array is unpacked into a call with `*`.

    Numba has to know the number of arguments, and only a tuple has its length in its type. A list
    that is written out becomes one. Otherwise each item is passed, after a check of the length.
    """
    starred = typed_nodes(project, module, ast.Starred)
    unpacked = [each.value for each in starred if is_argument(project, each)]
    for given in unpacked:
        display = expression_of(given)
        if isinstance(display, ast.List) and function_of(display) is function_of(given):
            message = "Numba unpacks only a tuple into a call."
            yield Problem(
                given, message, "Write a tuple.", partial(as_tuple_for, unpacked, display)
            )
        elif isinstance(project.type_of(given), Array | ListOf):
            message = "Numba unpacks only a tuple into a call."
            yield Problem(given, message, "Pass each item.", partial(pass_items, given))


def is_argument(project: Project, star: ast.Starred) -> bool:
    """`zip(*rows)` is for `starred-assignment`."""
    call = tree.parent(star)
    is_unzipped = project.called(call) == "builtins.zip" and getattr(call, "args", ()) == [star]
    return isinstance(call, ast.Call) and not is_unzipped


def pass_items(given: ast.expr, patch: Patch) -> None:
    star = tree.parent(given)
    call = tree.parent(star)
    assert isinstance(call, ast.Call)
    sites = patch.project.possible_targets(call)
    arities = {len(site.function.positional) for site in sites}
    if len(arities) != 1 or sum(isinstance(each, ast.Starred) for each in call.args) > 1:
        raise Decline("how many items the function takes is not known", call)
    function, named = sites[0].function, {keyword.arg for keyword in call.keywords}
    wanted = [p for p in function.positional[sites[0].bound :] if p.arg not in named]
    count = len(wanted) - len(call.args) + 1
    varies = (
        site.function.node.args.vararg or site.function.node.args.defaults for site in sites[1:]
    )
    if function.node.args.vararg or any(map(function.default, wanted)) or any(varies) or count < 1:
        raise Decline(f"`{function.name}` takes a varying number of arguments", call)
    if hoisting_obstacle(patch.project, given):
        patch.wrap(given, f"{tuple_maker(patch, count, given)}(")
        return
    name = patch.text(given) if tree.is_simple(given) else hoist(patch, given, "items")
    claim = f"`{name}` has {count} items"
    check_before(patch, tree.statement_of(call), f"len({name}) == {count}", claim)
    items = [f"{name}[{position}]" for position in range(count)]
    position = written_arguments(call).index(cast(ast.expr, star))
    patch.edit_arguments(call, inserting(position, items, replacing=1))
