import ast
from collections.abc import Iterator

from numbafix.analysis import tree
from numbafix.analysis.containers.disturbance import is_disturbed
from numbafix.analysis.containers.usage import Usage
from numbafix.analysis.flow import uses_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import nesting
from numbafix.analysis.views import writes_through
from numbafix.model import Severity
from numbafix.rule import Example, Problem, rule
from numbafix.values import ListOf

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def above(values, limit):
        return (values > limit).sum()

    readings = [k % 7 for k in range(100)]
    for limit in range(30):
        print(above(np.array(readings), limit))
    """,
    works_today="it is only slow",
)

CONVERSIONS = ("numpy.array", "numpy.asarray", "numba.typed.List")


@rule("conversion-in-loop", "speed", Severity.HINT, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A loop converts the same list again for every call of a kernel.

    Converting a list runs at the interpreter's speed, so it usually costs far more than the kernel.
    It is reported where neither the loop nor the kernel changes the list or its copy.
    """
    for call in module.scope.all(ast.Call):
        if len(call.args) != 1 or not isinstance(source := call.args[0], ast.Name):
            continue
        if project.called(call) not in CONVERSIONS or project.is_compiled(call):
            continue
        loops = tree.loops_around(call)
        if loops and feeds_kernel(project, call) and is_constant_list(project, source, loops[0]):
            if not any(writes_through(project, call)):
                yield Problem(
                    call,
                    f"`{source.id}` does not change in this loop, yet is converted in every turn.",
                    "Convert it once, before the loop.",
                )


def feeds_kernel(project: Project, call: ast.Call) -> bool:
    calls = (holder for holder in map(tree.parent, uses_of(call)) if isinstance(holder, ast.Call))
    return any(project.jit(site.function) for c in calls for site in project.calls.targets(c))


def is_constant_list(project: Project, name: ast.Name, loop: ast.AST) -> bool:
    if not isinstance(value := project.type_of(name), ListOf):
        return False
    untouched = Usage(project, nesting(value)[0] or 1)
    return not is_disturbed(project, tree.statement_of(loop), name, [name], untouched)
