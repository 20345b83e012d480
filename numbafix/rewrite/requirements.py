"""What a rewrite needs of a call's arguments. Each declines where that is not known to hold."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.numpy_calls import rank_of
from numbafix.analysis.types.algebra import is_integer
from numbafix.rewrite.checks import check_rank
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch


def positional(call: ast.Call, count: int, *keywords: str) -> list[ast.expr]:
    arguments = call.args
    others = [keyword for keyword in call.keywords if keyword.arg not in keywords]
    if len(arguments) != count or others or tree.has_starred(call):
        raise Decline("it has options that the rewrite lacks")
    return arguments


def require_rank(patch: Patch, node: ast.expr, ranks: tuple[int, ...]) -> int:
    rank = rank_of(patch.project.type_of(node))
    if rank is None or rank not in ranks:
        wanted = " or ".join(f"{n}-D" for n in ranks)
        raise Decline(f"`{ast.unparse(node)}` is not known to be a {wanted} array", node)
    check_rank(patch, node, rank)
    return rank


def require_integer(patch: Patch, node: ast.expr) -> None:
    if not is_integer(patch.project.type_of(node)):
        raise Decline(f"`{ast.unparse(node)}` is not known to be an integer", node)
