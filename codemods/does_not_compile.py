import ast
import re
from collections.abc import Iterator

from numbafix.analysis import tree
from numbafix.analysis.certainty import node_at
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.refusals import explain
from numbafix.analysis.scopes import function_of
from numbafix.model import Finding, Severity
from numbafix.observations import Rejection
from numbafix.rule import Example, Problem, Stage, rule

EXAMPLE = Example(
    """
    from numba import njit

    @njit
    def roots(b, c):
        d = b * b - 4 * c
        if d == 0:
            return -b / 2
        return (-b - d**0.5) / 2, (-b + d**0.5) / 2

    print(roots(-3.0, 2.0))
    """
)


@rule(
    "does-not-compile",
    "compiler",
    Severity.ERROR,
    [EXAMPLE],
    stage=Stage.UNEXPLAINED,
    everywhere=True,
)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Numba rejects a function that `--run` reached, and no other rule says why.

    The finding stands at your own line, however deep the call, and gives the cause, the types
    involved and what to try.
    """
    told: set[int] = set()
    for rejection in project.observations.rejections:
        if rejection.path != module.path or rejection.line in told:
            continue
        told.add(rejection.line)
        if is_handed_down(project, rejection):
            continue
        node = node_at(module, rejection.line)
        if not any(
            covers(f, rejection, tree.start(node)[0], tree.end(node)[0]) for f in project.findings
        ):
            yield Problem(assignment_in(node, rejection) or node, *explain(rejection))


def is_handed_down(project: Project, rejection: Rejection) -> bool:
    """Whether a nested list came from a refused caller, whose own finding tells of it."""
    if "cannot reflect element" not in rejection.message:
        return False
    module = project.modules.get(rejection.function.path)
    own = [f for f in (module.functions if module else ()) if f.key == rejection.function]
    callers = [function_of(site.call) for function in own for site in project.calls.to(function)]
    refused = {other.function for other in project.observations.rejections}
    return bool(callers) and all(caller and caller.key in refused for caller in callers)


def assignment_in(block: ast.AST, rejection: Rejection) -> ast.AST | None:
    """Numba blames the loop in which two types meet; its last assignment is the place to edit."""
    match = re.search(r"Cannot unify .* for '(\w+)", rejection.message)
    names = (name for name in tree.find(block, ast.Name) if isinstance(name.ctx, ast.Store))
    return max(
        (name for name in names if match and name.id == match[1]), key=tree.start, default=None
    )


def covers(finding: Finding, rejection: Rejection, first: int, last: int) -> bool:
    """Whether this finding is likely the cause. If not, the rejection shows once that is fixed."""
    if finding.severity is not Severity.ERROR:
        return False
    here = finding.path == rejection.path and first <= finding.line <= last
    return here or finding.function == rejection.function
