import ast
from collections.abc import Iterator
from functools import partial

from numbafix import facts
from numbafix.analysis import tree
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import NumpyCall, is_array, numpy_calls, rank_of
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import function_of
from numbafix.model import Basis, Severity
from numbafix.rewrite.checks import check_rank
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch, written_arguments
from numbafix.rewrite.reductions import REDUCTIONS, along_axis
from numbafix.rule import Example, Problem, rule
from numbafix.values import ListOf

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def shares(table):
        return table.max(axis=0) / table.sum(axis=1, keepdims=True)

    print(shares(np.array([[1.0, 3.0], [2.0, 6.0]])))
    """,
    '''
    import numpy as np
    from numba import njit


    @njit
    def _max_along_axis_0(a):
        """The same as np.max(a, axis=0), which Numba does not compile."""
        a = np.asarray(a)
        if len(a) == 0:
            raise ValueError("zero-size array to reduction operation")
        result = a[:1].copy()  # a slice, so that it is an array even if `a` is 1-D
        for i in range(1, len(a)):
            np.maximum(result, a[i : i + 1], result)
        return result[0]


    @njit
    def shares(table):
        return _max_along_axis_0(table) / np.expand_dims(table.sum(axis=1), 1)

    print(shares(np.array([[1.0, 3.0], [2.0, 6.0]])))
    ''',
)


@rule("reduction-axis", "numpy", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A reduction is given `axis=` or `keepdims=`, which Numba lacks for it.

    Only `sum`, `argmax`, `argmin`, `count_nonzero` and, from Numba 0.67, `cumsum` take an axis. The
    others get a small helper that works for any number of dimensions, keeps NumPy's dtype and reads
    memory in order wherever the reduction allows. `keepdims=True` becomes `np.expand_dims`.
    """
    for call in numpy_calls(project, module, REDUCTIONS):
        axis, keepdims = axis_of(call), call.argument(None, "keepdims")
        has_axis = facts.takes_axis(call.name, project.target)
        lacks_axis = axis is not None and not has_axis
        if call.name == "average" and tree.literal(axis) is None and not keepdims:
            continue  # it takes `axis=None`
        if keepdims or lacks_axis:
            option = "axis" if lacks_axis else "keepdims"
            yield Problem(
                call.node,
                f"In compiled code, {call.label} takes no `{option}=`.",
                "Restore the axis afterwards." if has_axis else "Loop over the axis.",
                partial(rewrite, call),
            )


def axis_of(call: NumpyCall) -> ast.expr | None:
    return call.argument(2 if call.name == "linalg.norm" else 1, "axis")


def rewrite(call: NumpyCall, patch: Patch) -> None:
    project, subject = patch.project, call.subject
    axis, keepdims = axis_of(call), call.argument(None, "keepdims")
    ddof = call.argument(None, "ddof") if call.name in ("std", "var") else None
    order = call.argument(1, "ord") if call.name == "linalg.norm" else None
    euclidean = order if tree.literal(order) in (2, None) else None
    understood = (subject, axis, keepdims, ddof, euclidean)
    if subject is None or any(given not in understood for given in call.given):
        raise Decline("it is given further options")
    number = tree.literal(axis) if axis else None
    keep = tree.literal(keepdims) if keepdims else False
    if not isinstance(number, int | None) or not isinstance(keep, bool):
        raise Decline("`axis` is not one constant integer, or `keepdims` is not a constant")
    value = project.type_of(subject)
    if isinstance(value, ListOf):
        raise Decline("it reduces a list, which has to become an array first")
    jit = project.enclosing_jit(function_of(subject))
    if jit and jit.bare and not is_array(value):
        patch.rely_on(
            f"`{ast.unparse(subject)}` is a NumPy array, not a pandas object", Basis.TESTABLE
        )
    rank, sorts = rank_of(value), call.name in ("sort", "argsort")
    in_place = call.name == "sort" and call.receiver is not None
    if in_place and (number is None or not is_statement_on_name(call)):
        raise Decline("it does not sort a named array along an axis, in a statement of its own")
    if sorts and number is None:
        patch.title = "Sort the flattened array."
        patch.replace(subject, f"{patch.operand(subject)}.ravel()")
        text = without(patch, call, axis)
    elif number is None or (rank == 1 and not sorts):
        if keep:
            raise Decline("all of the array is reduced, so only its number of dimensions is kept")
        if number is not None:
            check_rank(patch, subject, 1)
        patch.title = "Leave the option out."
        text = without(patch, call, axis, keepdims)
    elif facts.takes_axis(call.name, project.target.oldest):
        text = without(patch, call, keepdims)
    else:
        text = along_axis(patch, call.name, subject, number, rank, ddof)
    if keep:
        text = f"{patch.names.of('numpy.expand_dims', subject)}({text}, {number})"
    patch.replace(call.node, f"{patch.text(subject)}[:] = {text}" if in_place else text)


def is_statement_on_name(call: NumpyCall) -> bool:
    return isinstance(tree.parent(call.node), ast.Expr) and tree.is_simple(call.given[0])


def without(patch: Patch, call: NumpyCall, *dropped: ast.expr | None) -> str:
    written = written_arguments(call.node)
    patch.edit_arguments(
        call.node,
        lambda texts: [t for t, v in zip(texts, written, strict=True) if v not in dropped],
    )
    return patch.text(call.node)
