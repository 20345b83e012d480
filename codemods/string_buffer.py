import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.flow import reads_of, sole_value
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule

EXAMPLE = Example(
    """
    from io import StringIO
    from numba import njit

    @njit
    def doubled(text):
        out = StringIO()
        for letter in text:
            out.write(letter + letter)
        return out.getvalue()

    print(doubled("ab"))
    """,
    """
    from numba import njit

    @njit
    def doubled(text):
        out = []
        for letter in text:
            out.append(letter + letter)
        return "".join(out)

    print(doubled("ab"))
    """,
)


@rule("string-buffer", "python", Severity.ERROR, [EXAMPLE], stage=Stage.STRUCTURE)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code collects text in an `io.StringIO`.

    Numba has none. If it is only written to and then read whole, a list of the pieces does as well.
    """
    for call in typed_nodes(project, module, ast.Call) if "StringIO" in module.words else ():
        if project.called(call) == "io.StringIO":
            message = "Numba does not support `io.StringIO`."
            yield Problem(call, message, "Join a list of the pieces.", partial(rewrite, call))


def rewrite(made: ast.Call, patch: Patch) -> None:
    targets = tree.assigned_targets(made)
    if made.args or made.keywords or [type(target) for target in targets] != [ast.Name]:
        raise Decline("it does not start empty, under one name")
    for read in reads_of(targets[0]):
        call = tree.call_of(tree.parent(read)) if sole_value(read) is made else None
        method = tree.last_name(call.func) if call else ""
        if call and method == "write" and isinstance(tree.parent(call), ast.Expr):
            patch.replace(call.func, f"{read.id}.append")
        elif call and method == "getvalue":
            patch.replace(call, f'"".join({read.id})')
        else:
            raise Decline("it is used for more than writing and `getvalue`", read)
    patch.replace(made, "[]")
