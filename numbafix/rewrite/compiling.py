"""Code that numbafix newly compiles has to compute what it did as plain Python."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.effects import has_effects
from numbafix.analysis.flow import reaching
from numbafix.analysis.helpers import draws_unseeded
from numbafix.analysis.overflow import Hazard, hazards
from numbafix.analysis.scopes import Function
from numbafix.analysis.types.algebra import number_dtype
from numbafix.analysis.views import may_change
from numbafix.model import Basis
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch

# As plain Python the test never fails, so the function's Python callers notice nothing.
_CHECKED = '''
@<numba.extending.register_jitable>
def __NAME__(a, b):
    """a {symbol} b, or an error where compiled integers differ from Python's."""
    result = a {symbol} b
    if isinstance(result, int):
        if abs(result) <= 2.0**63 and not abs(result - {estimate}) <= abs(1e-9 * result):
            raise OverflowError("a {symbol} b is not a 64-bit integer")
    return result
'''
_OPERATIONS: dict[type[ast.AST], tuple[str, str, str]] = {
    ast.Pow: ("_checked_power", "**", "float(a) ** b"),
    ast.Mult: ("_checked_product", "*", "float(a) * b"),
    ast.LShift: ("_checked_shift", "<<", "a * 2.0**b"),
}


def require_unfrozen(patch: Patch, function: Function) -> None:
    """Compiling takes a copy of every global that the function reads."""
    reads: list[ast.Name | ast.Attribute] = [*function.all(ast.Name), *function.all(ast.Attribute)]
    for read in reads:
        if may_change(patch.project, read):
            raise Decline(f"compiling would freeze `{ast.unparse(read)}`, which changes", read)
    patch.rely_on(f"nothing in the project changes what `{function.name}` reads", Basis.SHOWN)
    if draws_unseeded(patch.project, function):
        claim = f"`{function.name}` may draw from Numba's own generator, which Python cannot seed"
        patch.rely_on(claim, Basis.ASSUMED)


def check_arithmetic(patch: Patch, function: Function, *, can_raise: bool = True) -> None:
    """Call this after any edit of the operands. A thread on a GPU cannot raise."""
    for hazard in hazards(patch.project, function):
        if hazard.certain:
            raise Decline(hazard.certain, hazard.node)
        claim = f"`{ast.unparse(hazard.node)}` of integers gives a 64-bit integer"
        checked = can_raise and _check(patch, hazard)
        patch.rely_on(claim, Basis.CHECKED if checked else Basis.ASSUMED)


def _check(patch: Patch, hazard: Hazard) -> bool:
    node = hazard.node
    if isinstance(node, ast.AugAssign) and not _is_number(patch, node.target):
        return False  # written out, it would no longer change an array in place
    name, symbol, estimate = _OPERATIONS[type(node.op)]
    helper = patch.names.helper(name, _CHECKED.format(symbol=symbol, estimate=estimate), node)
    left = patch.item(hazard.left)
    call = f"{helper}({left}, {patch.item(hazard.right)})"
    patch.replace(node, f"{left} = {call}" if isinstance(node, ast.AugAssign) else call)
    return True


def _is_number(patch: Patch, target: ast.expr) -> bool:
    """Whether the variable starts as a number, or is an item that is cheap to name twice."""
    if isinstance(target, ast.Subscript):
        return not has_effects(patch.project, target.slice) and tree.is_simple(target.value)
    starts = reaching(target) if isinstance(target, ast.Name) else [target]
    own = (start for start in starts if not isinstance(tree.parent(start), ast.AugAssign))
    return all(number_dtype(patch.project.type_of(start)) for start in own)
