import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.containers.usage import Does, usage_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import is_integer
from numbafix.analysis.types.stores import stores_after
from numbafix.model import Basis, Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule

EXAMPLE = Example(
    """
    from numba import njit

    @njit
    def distinct_rests(n):
        seen = bytearray(n)
        for k in range(n):
            seen[k * k % n] = 1
        return sum(seen)

    print(distinct_rests(12))
    """,
    """
    from numba import njit

    @njit
    def distinct_rests(n):
        seen = [0] * n
        for k in range(n):
            seen[k * k % n] = 1
        return sum(seen)

    print(distinct_rests(12))
    """,
)

AS_BYTES = '''
@<numba.njit>
def __NAME__(items):
    """`bytes(items)`, which only the interpreter can make."""
    array = <numpy.asarray>(items)
    with <numba.objmode>(made={kind}):
        made = bytes(array.tolist())
    return made
'''
LIKE_A_LIST = (Does.MEASURE, Does.READ, Does.CONSUME, Does.TEST, Does.STORE, Does.RESIZE)


@rule("local-bytearray", "python", Severity.ERROR, [EXAMPLE], stage=Stage.STRUCTURE)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code makes a `bytearray`.

    Numba can take one, but cannot make one. A list of integers stands in for one that stays inside
    its function, and `bytes` of it is made by the interpreter.
    """
    for call in typed_nodes(project, module, ast.Call) if "bytearray" in module.words else ():
        if project.called(call) == "builtins.bytearray" and tree.assigned_targets(call):
            message = "Numba cannot make a `bytearray`."
            yield Problem(call, message, "Use a list of integers.", partial(rewrite, call))


def rewrite(call: ast.Call, patch: Patch) -> None:
    project, conversions = patch.project, []
    for use in usage_of(project, [call], 1).uses:
        if isinstance(use.holder, ast.Call) and project.called(use.holder) == "builtins.bytes":
            if isinstance(tree.parent(use.holder), ast.Compare):
                raise Decline("compiled code cannot compare `bytes`", use.holder)
            conversions.append(use.holder)
        elif use.does not in LIKE_A_LIST:
            raise Decline("it is used as more than a list of numbers", use.node)
    stores = (s for t in tree.assigned_targets(call) for s in stores_after(project.calls, t))
    if any(tree.literal(store.value) not in range(256) for store in stores):
        claim = "all that is stored in it is a number from 0 to 255"
        patch.rely_on(claim, Basis.CHECKED if conversions else Basis.TESTABLE)
    patch.replace(call, as_list(patch, call))
    for conversion in conversions:
        kind = patch.names.helper("_BYTES", '__NAME__ = <numba.typeof>(b"")', call)
        helper = patch.names.helper("_as_bytes", AS_BYTES.format(kind=kind), call)
        patch.replace(conversion.func, helper)


def as_list(patch: Patch, call: ast.Call) -> str:
    if not call.args:
        return f"[0 for _ in {patch.names.of('builtins.range', call)}(0)]"
    source, kind = patch.operand(call.args[0]), patch.project.type_of(call.args[0])
    if is_integer(kind):
        return f"[0] * {source}"
    if str(kind) not in ("bytes", "bytearray"):
        raise Decline("it is not known to be made of a count or of bytes; --run may show it")
    byte, widened = patch.names.fresh("byte", call), patch.names.of("numpy.int64", call)
    return f"[{widened}({byte}) for {byte} in {source}]"
