import ast
from collections.abc import Iterator
from functools import partial

from numbafix import facts
from numbafix.analysis.guards import is_version_guarded, uses_numba
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def pairs(values):
        return np.reshape(values, newshape=(-1, 2))

    print(pairs(np.arange(2)))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def pairs(values):
        return np.reshape(values, (-1, 2))

    print(pairs(np.arange(2)))
    """,
    prints="[[0 1]]\n",
)


@rule(
    "removed-numpy-keyword",
    "numpy",
    Severity.ERROR,
    [EXAMPLE],
    stage=Stage.REMOVED_NAMES,
    everywhere=True,
)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A keyword is gone from the target's NumPy or Numba.

    `newshape=` of `np.reshape` is passed by position, which every release takes.
    `interpolation=` of the percentile functions becomes `method=`.
    """
    text = module.source.text
    if ("newshape" not in text and "interpolation" not in text) or not uses_numba(project):
        return
    for call in module.scope.all(ast.Call):
        for keyword in call.keywords:
            if is_gone(project, call, keyword.arg) and not is_version_guarded(call):
                by_position = keyword.arg == "newshape"
                yield Problem(
                    keyword,
                    f"`{project.called(call)}` no longer takes `{keyword.arg}=`.",
                    "Pass the shape by position." if by_position else "Write `method=`.",
                    partial(unname, call, keyword) if by_position else partial(rename, keyword),
                    Severity.ERROR if project.is_compiled(call) else Severity.WARNING,
                )


def is_gone(project: Project, call: ast.Call, keyword: str | None) -> bool:
    if keyword == "newshape" and project.called(call) == "numpy.reshape":
        releases = facts.COMPILED_NEWSHAPE if project.is_compiled(call) else facts.NEWSHAPE
        return not releases.include(project.target)
    name = project.called(call) or "" if keyword == "interpolation" else ""
    takes_method = name.startswith("numpy.") and name.endswith(("percentile", "quantile"))
    return takes_method and not facts.INTERPOLATION.include(project.target)


def unname(call: ast.Call, keyword: ast.keyword, patch: Patch) -> None:
    if len(call.args) != 1 or keyword is not call.keywords[0]:
        raise Decline("the arguments would change their order")
    patch.replace(keyword, patch.item(keyword.value))


def rename(keyword: ast.keyword, patch: Patch) -> None:
    patch.replace(keyword, f"method={patch.item(keyword.value)}")
