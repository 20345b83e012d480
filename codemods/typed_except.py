import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.flow import reads_of
from numbafix.analysis.modules import Module, function_of, module_of
from numbafix.analysis.numpy_calls import is_array
from numbafix.analysis.project import Project
from numbafix.analysis.raising import caught_by, is_caught, raises
from numbafix.model import Basis, Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.prechecks import check_beforehand
from numbafix.rule import Example, Problem, rule

EXAMPLE = Example(
    """
    from numba import njit

    @njit
    def rate(hits, tries):
        try:
            return hits / tries
        except ZeroDivisionError:
            return 0.0

    print(rate(3, 4), rate(0, 0))
    """,
    """
    from numba import njit

    @njit
    def rate(hits, tries):
        try:
            return hits / tries
        except Exception:
            return 0.0

    print(rate(3, 4), rate(0, 0))
    """,
)


@rule("typed-except", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """An `except` clause names a class other than `Exception`, or binds the exception.

    Compiled code cannot tell exceptions apart. A handler for a missing key, index or item, or for
    the domain of `math.sqrt` or `math.log`, becomes a test beforehand. Another clause becomes
    `except Exception` where the block can raise nothing else, and raises alike compiled and as
    plain Python.
    """
    for handler in typed_nodes(project, module, ast.ExceptHandler):
        if handler.type and (
            handler.name or project.qualified(handler.type) != "builtins.Exception"
        ):
            yield Problem(
                handler.type,
                "Compiled code can catch only a plain `Exception`, and cannot give it a name.",
                "Write `except Exception:`, or test for the condition beforehand.",
                partial(rewrite, handler, handler.type),
            )


def rewrite(handler: ast.ExceptHandler, caught: ast.expr, patch: Patch) -> None:
    block = tree.parent(handler)
    if not isinstance(block, ast.Try) or len(block.handlers) > 1:
        raise Decline("its handlers treat different exceptions differently")
    if reads_of(handler) or any(r.exc is None for r in tree.find(handler, ast.Raise)):
        raise Decline("the handler uses the exception, or raises it again")
    if not is_caught("Exception", caught_by(handler)):
        try:
            check_beforehand(patch, block)
            patch.title = "Test for the condition beforehand."
            return
        except Decline:
            patch.discard()
    require_same_cases(patch, block, caught_by(handler))
    patch.title = "Write `except Exception:`."
    source = module_of(handler).source
    end = source.span(caught)[1]
    start = source.text.index("except", source.span(handler)[0]) + len("except")
    everything = patch.names.of("builtins.Exception", caught)
    patch.splice(module_of(handler), start, source.text.index(":", end), f" {everything}")


def require_same_cases(patch: Patch, block: ast.Try, caught: list[str]) -> None:
    project = patch.project
    sources = list(raises(project, block.body))
    is_blanket = is_caught("Exception", caught)
    if not is_blanket and all(s.exception and not is_caught(s.exception, caught) for s in sources):
        raise Decline(f"nothing in the block is known to raise {caught[0]} once compiled", block)
    for operation in (node for part in block.body for node in tree.find(part, ast.BinOp)):
        sides = map(project.type_of, (operation.left, operation.right))
        if all(map(is_array, sides)) and not is_caught("ValueError", caught):
            patch.rely_on("the shapes of the arrays in the block fit each other", Basis.TESTABLE)
    for source in sources:
        if is_caught(source.exception, caught):
            jits = (project.enclosing_jit(function_of(node)) for node in (block, source.node))
            if source.exception == "ZeroDivisionError" and "ZeroDivisionError" in caught:
                if any(jit and jit.option("error_model") for jit in jits):
                    raise Decline("with its `error_model`, a division by zero may not raise")
            if source.only_in_python and not is_blanket:
                raise Decline(f"compiled code does not raise {source.exception} here", source.node)
            if source.only_compiled:
                raise Decline("an array's element divides by zero without raising", source.node)
        elif source.only_in_python and not is_handled_elsewhere(project, source.exception):
            patch.rely_on(f"the block raises no {source.exception}", Basis.TESTABLE)
        elif not source.exception:
            patch.rely_on(f"the block raises nothing but {' or '.join(caught)}", Basis.TESTABLE)
        else:
            raise Decline(f"it would also catch {source.exception}", source.node)


def is_handled_elsewhere(project: Project, exception: str) -> bool:
    return any(exception in module.source.text for module in project.modules.values())
