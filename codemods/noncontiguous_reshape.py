import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import was_rejected
from numbafix.analysis.flow import may_follow, reaching, reads_of, sole_value
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import NumpyCall, is_array, numpy_calls, rank_of
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import number_dtype
from numbafix.analysis.views import base_of, writes_through
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import call_numpy
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import Array, options

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def pair_sums(table):
        return table[:, 0].reshape(-1, 2).sum(axis=1)

    print(pair_sums(np.ones((4, 3))))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def pair_sums(table):
        return np.ascontiguousarray(table[:, 0]).reshape(-1, 2).sum(axis=1)

    print(pair_sums(np.ones((4, 3))))
    """,
)


@rule("noncontiguous-reshape", "numpy", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A column, a strided slice or a transpose is reshaped.

    Numba reshapes only contiguous arrays, so the fix makes a contiguous copy first. NumPy may have
    returned a view, so it declines where anything writes through the result or to the original.
    """
    for call in numpy_calls(project, module, ["reshape"]):
        subject = call.subject
        if subject is None or project.called(subject) == "numpy.ascontiguousarray":
            continue
        refused = was_rejected(project, call.node, "contiguous array only")
        if is_strided(project, subject) or merges_a_transpose(project, call, subject):
            # A column of an array in Fortran order is contiguous.
            base = project.type_of(base_of(sole_value(subject) or subject))
            sure = refused or all(getattr(o, "contiguous", None) for o in options(base))
        elif refused or was_rejected(project, call.node, "incompatible shape"):
            sure = True
        else:
            continue
        yield Problem(
            subject,
            f"`{ast.unparse(subject)}` is not contiguous, and Numba reshapes only arrays that are.",
            "Reshape a contiguous copy.",
            partial(rewrite, call.node, subject),
            Severity.ERROR if sure else Severity.WARNING,
        )


def is_strided(project: Project, node: ast.expr) -> bool:
    """Numba goes by the spelling: even `a[1:, :]` and `a[::1]` count as strided."""
    node = sole_value(node) or node
    if not isinstance(node, ast.Subscript):
        return False
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    slices = [part for part in parts if isinstance(part, ast.Slice)]
    if not slices or not all(p in slices or number_dtype(project.type_of(p)) for p in parts):
        return False
    return any(part.step for part in slices) or slices[0] is not parts[-1]


def merges_a_transpose(project: Project, call: NumpyCall, node: ast.expr) -> bool:
    """That compiles, and then raises."""
    node = sole_value(node) or node
    if not isinstance(node, ast.Attribute) or node.attr != "T":
        return False
    before, after = project.type_of(node.value), rank_of(project.type_of(call.node))
    rank = rank_of(before)
    in_c_order = is_array(before) and all(
        isinstance(o, Array) and o.contiguous for o in options(before)
    )
    return bool(rank and after and after < rank and in_c_order)


def rewrite(call: ast.Call, subject: ast.expr, patch: Patch) -> None:
    project = patch.project
    writes = list(writes_through(project, call))
    base = base_of(sole_value(subject) or subject)
    if isinstance(base, ast.Name) and tree.assigned_targets(call):
        reads = (read for binding in reaching(base) for read in reads_of(binding))
        later = (w for read in reads if read is not base for w in writes_through(project, read))
        writes += [w for w in later if may_follow(w, call) and not isinstance(w, ast.Return)]
    for write in writes:
        if not isinstance(write, ast.Return):
            raise Decline(
                "a copy would miss what is written to the array or through its view", write
            )
        patch.assume("no caller writes to the array through the reshaped view")
    call_numpy(patch, subject, "ascontiguousarray")
