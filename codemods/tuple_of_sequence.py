import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import did_run, is_typed
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.kernels import tuple_maker
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule
from numbafix.values import Array, ListOf, TupleOf

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def count(cells, counts):
        for cell in cells:
            counts[tuple(cell)] += 1
        return counts

    print(count(np.array([[0, 1], [0, 1]]), np.zeros((2, 2))))
    """,
    """
    import numpy as np
    from numba import njit


    @njit
    def _tuple_of_2(items):
        assert len(items) == 2, "expected 2 items, as a compiled tuple has one length"
        return items[0], items[1]


    @njit
    def count(cells, counts):
        for cell in cells:
            counts[_tuple_of_2(cell)] += 1
        return counts

    print(count(np.array([[0, 1], [0, 1]]), np.zeros((2, 2))))
    """,
)

LONGEST = 6


@rule("tuple-of-sequence", "compiler", Severity.ERROR, [EXAMPLE], stage=Stage.DECORATORS)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """`tuple()` is called on an array or a list that always has the same few items.

    The length of a compiled tuple is part of its type, so it has to be written out.
    """
    for call in cpu_nodes(project, module, ast.Call) if "tuple" in module.words else ():
        if count := fixed_length(project, call):
            message = "Numba cannot make a tuple of a sequence, whose length it does not know."
            yield Problem(call, message, "Write the items out.", partial(rewrite, call, count))


def fixed_length(project: Project, call: ast.Call) -> int:
    """That which the run showed; 0 if this is no such call."""
    given = tree.argument(call, 0)
    if project.called(call) != "builtins.tuple" or given is None or not did_run(project, call):
        return 0
    made, is_sequence = project.type_of(call), isinstance(project.type_of(given), Array | ListOf)
    length = len(made.items) if isinstance(made, TupleOf) else 0
    return length if is_sequence and length <= LONGEST and is_typed(project, call) else 0


def rewrite(call: ast.Call, count: int, patch: Patch) -> None:
    patch.replace(call.func, tuple_maker(patch, count, call.args[0]))
