"""Arrays that Numba does not take for contiguous."""

import ast

from numbafix.analysis.flow import expression_of
from numbafix.analysis.numpy_calls import NumpyCall, is_array, rank_of
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import number_dtype
from numbafix.values import Array, options


def is_strided(project: Project, node: ast.expr) -> bool:
    """Numba goes by the spelling: even `a[1:, :]` and `a[::1]` count as strided."""
    node = expression_of(node)
    if not isinstance(node, ast.Subscript):
        return False
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    slices = [part for part in parts if isinstance(part, ast.Slice)]
    if not slices or not all(p in slices or number_dtype(project.type_of(p)) for p in parts):
        return False
    return any(part.step for part in slices) or slices[0] is not parts[-1]


def merges_a_transpose(project: Project, call: NumpyCall, node: ast.expr) -> bool:
    """That compiles, and then raises."""
    node = expression_of(node)
    if not isinstance(node, ast.Attribute) or node.attr != "T":
        return False
    before, after = project.type_of(node.value), rank_of(project.type_of(call.node))
    rank = rank_of(before)
    in_c_order = is_array(before) and all(
        isinstance(o, Array) and o.contiguous for o in options(before)
    )
    return bool(rank and after and after < rank and in_c_order)
