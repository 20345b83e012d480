import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import was_rejected
from numbafix.analysis.flow import expression_of, may_follow, reaching, reads_of
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import numpy_calls
from numbafix.analysis.project import Project
from numbafix.analysis.strides import is_strided, merges_a_transpose
from numbafix.analysis.views import base_of, writes_through
from numbafix.model import Basis, Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.expressions import call_numpy
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import options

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
            base = project.type_of(base_of(expression_of(subject)))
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


def rewrite(call: ast.Call, subject: ast.expr, patch: Patch) -> None:
    project = patch.project
    writes = list(writes_through(project, call))
    base = base_of(expression_of(subject))
    if isinstance(base, ast.Name) and tree.assigned_targets(call):
        reads = (read for binding in reaching(base) for read in reads_of(binding))
        later = (w for read in reads if read is not base for w in writes_through(project, read))
        writes += [w for w in later if may_follow(w, call) and not isinstance(w, ast.Return)]
    for write in writes:
        if not isinstance(write, ast.Return):
            raise Decline(
                "a copy would miss what is written to the array or through its view", write
            )
        patch.rely_on("no caller writes to the array through the reshaped view", Basis.ASSUMED)
    call_numpy(patch, subject, "ascontiguousarray")
