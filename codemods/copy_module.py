import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.containers.displays import appended_rows
from numbafix.analysis.containers.sharing import shared_rows, sources
from numbafix.analysis.extensions import extended
from numbafix.analysis.integers import is_fractional
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import has_fractions, is_known, parts
from numbafix.analysis.types.stores import stores_after
from numbafix.model import Basis, Severity
from numbafix.rewrite.containers.casts import widening_list
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule
from numbafix.values import Array, DictOf, ListOf, Scalar, SetOf, TupleOf, Type, options

BEFORE = """
    import copy
    from numba import njit

    @njit
    def moved(n):
        board = [[0] * n for _ in range(n)]
        after = copy.deepcopy(board)
        after[0][0] = 1
        return board[0][0], after[0][0]

    print(moved(2))
    """
AFTER = BEFORE.replace("    import copy\n", "")
EXAMPLE = Example(BEFORE, AFTER.replace("copy.deepcopy(board)", "[row.copy() for row in board]"))

DEEP = "copy.deepcopy"


@rule("copy-module", "python", Severity.ERROR, [EXAMPLE], stage=Stage.STRUCTURE)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code calls `copy.copy` or `copy.deepcopy`.

    Numba compiles these for numbers at most. An array, a list, a dict or a set has a `copy` method
    that does compile, and a deep copy of a nested list copies each row.
    """
    for call in typed_nodes(project, module, ast.Call) if "copy" in module.words else ():
        name = project.called(call)
        if name in ("copy.copy", DEEP) and name not in extended(project) and len(call.args) == 1:
            kinds = options(project.type_of(call.args[0]))
            if kinds and all(isinstance(k, Array | ListOf | DictOf | SetOf) for k in kinds):
                message = f"Numba does not compile `{name}` of a {kinds[0]}."
                yield Problem(call, message, "Call `.copy()`.", partial(rewrite, call))


def rewrite(call: ast.Call, patch: Patch) -> None:
    project, subject = patch.project, call.args[0]
    kind, names = project.type_of(subject), []
    if project.called(call) == DEEP and not is_flat(kind):
        require_own_rows(patch, call)
        names = ["row", "inner"]
    stores = (s for t in tree.assigned_targets(call) for s in stores_after(project.calls, t))
    stored = (project.type_of(store.value or store.node) for store in stores)
    widens = any(has_fractions(each) or not is_known(each) for each in stored)
    patch.replace(call, copied(patch, patch.operand(subject), kind, names, widens, call))


def require_own_rows(patch: Patch, call: ast.Call) -> None:
    """In a deep copy, rows that were one list are one list again."""
    subject = call.args[0]
    made = sources(patch.project, subject)
    for source in made or ():
        if source is not call and shared_rows(patch.project, source):
            raise Decline("its rows may be one list, as they would be in a deep copy too", source)
    if made is None or any(isinstance(row, ast.Name) for row in appended_rows(subject)):
        patch.rely_on(f"no two rows of `{ast.unparse(subject)}` are one list", Basis.TESTABLE)


def copied(patch: Patch, text: str, kind: Type, rows: list[str], widens: bool, at: ast.AST) -> str:
    """`rows` has a name for each level to go down. `widens`: the copy is given floats."""
    if rows and not is_flat(kind):
        if not isinstance(kind, ListOf):
            raise Decline("it is not known to be a list of plain rows")
        row = patch.names.fresh(rows[0], at)
        if not rows[1:] and not is_flat(kind.item):
            raise Decline("it is nested too deeply")
        return f"[{copied(patch, row, kind.item, rows[1:], widens, at)} for {row} in {text}]"
    if widens and parts(kind) and not is_fractional(parts(kind)[-1]):
        if not isinstance(kind, ListOf):
            raise Decline("the copy would cut the floats that it is given to integers")
        return widening_list(patch, text, at)
    return f"{text}.copy()"


def is_flat(kind: Type) -> bool:
    """Whether it is a container of nothing that can change."""
    return bool(options(kind)) and all(
        isinstance(each, Array)
        or (isinstance(each, ListOf | DictOf | SetOf) and all(map(is_fixed, parts(each))))
        for each in options(kind)
    )


def is_fixed(kind: Type) -> bool:
    return is_known(kind) and all(
        isinstance(each, Scalar) or (isinstance(each, TupleOf) and all(map(is_fixed, each.items)))
        for each in options(kind)
    )
