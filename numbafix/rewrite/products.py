"""A matrix product that needs no BLAS, and so takes integers and works without SciPy."""

import ast
from collections.abc import Sequence

from numbafix.model import Basis
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch
from numbafix.values import options

_MATMUL = '''
def __NAME__(a, b):
    """The same as a @ b, for vectors and matrices."""
    assert a.ndim <= 2 and b.ndim <= 2, "stacks of matrices are not supported"
    left, right = np.atleast_2d(a), np.atleast_2d(b.T).T
    if left.shape[1] != right.shape[0]:
        raise ValueError("shapes are not aligned")
    dtype = (left[:0, :0] * right[:0, :0]).dtype
    out = np.zeros((left.shape[0], right.shape[1]), dtype)
    for i in range(left.shape[0]):
        for k in range(left.shape[1]):
            for j in range(right.shape[1]):
                out[i, j] += left[i, k] * right[k, j]
    return out.reshape(a.shape[:-1] + b.shape[1:])[()]
'''


def multiply_by_loops(patch: Patch, node: ast.expr, sides: Sequence[ast.expr]) -> None:
    kinds = (kind for side in sides for kind in options(patch.project.type_of(side)))
    if any((getattr(kind, "ndim", 0) or 0) > 2 for kind in kinds):
        raise Decline("it multiplies stacks of matrices")
    patch.title = "Multiply in a compiled loop."
    patch.rely_on("both sides are vectors or matrices", Basis.CHECKED)
    if not patch.project.target.has_scipy:
        patch.note("With SciPy installed, `@` is faster on large matrices of floats.")
    helper = jitted_helper(patch, "_matmul", _MATMUL, node)
    patch.replace(node, f"{helper}({', '.join(map(patch.item, sides))})")
