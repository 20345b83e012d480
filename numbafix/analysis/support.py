"""Code that no rewrite will make Numba compile: calls into libraries that it does not know."""

import ast
from collections.abc import Iterator

from numbafix import facts
from numbafix.analysis.caching import remembered
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.effects import reachable
from numbafix.analysis.extensions import extended
from numbafix.analysis.flow import sole_value
from numbafix.analysis.jit import Runs
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function

# Not SciPy's `special`, `fft` or `linalg`, which add-on packages teach Numba.
_FOREIGN = tuple(
    f"{library}."
    for library in """csv datetime decimal fractions itertools json logging matplotlib networkx
    os pandas pathlib pickle re
    scipy.integrate scipy.interpolate scipy.ndimage scipy.optimize scipy.signal
    scipy.sparse scipy.spatial scipy.stats sklearn statistics sympy time torch tqdm xarray
    numpy.ma""".split()
)


def foreign_call(project: Project, call: ast.Call) -> str | None:
    """The dotted name that this call runs, if compiled code cannot."""
    name = project.called(call)
    if name == "builtins.tuple" and call.args and _has_no_fixed_length(call.args[0]):
        return None if name in extended(project) else "tuple(a_list)"
    if name is None and isinstance(call.func, ast.Attribute):
        if _is_logger(project, call.func.value):
            name = f"logging.Logger.{call.func.attr}"
    lacking = name in facts.NEVER_COMPILED and facts.KNOWN_NUMPY_SUPPORT.include(project.target)
    foreign = lacking or (name and name.startswith(_FOREIGN))
    return name if foreign and name not in extended(project) else None


@remembered
def interpreter_needed(project: Project, function: Function) -> str | None:
    """The library call or object-mode function that a function with no jit of its own leads to."""
    jit = project.jit(function)
    if jit is None or jit.runs is Runs.OBJECT_MODE:
        return next(_needs(project, function), None)
    return None


@remembered
def has_blas(project: Project) -> bool:
    """Numba takes it from SciPy. Code that imports SciPy, or compiles `@` already, has that."""
    if project.target.has_scipy is not None:
        return project.target.has_scipy
    for module in project.modules.values():
        products = (n for n in cpu_nodes(project, module, ast.BinOp) if type(n.op) is ast.MatMult)
        calls = (project.called(call) or "" for call in cpu_nodes(project, module, ast.Call))
        if "scipy" in module.words or any(products) or any(map(needs_blas, calls)):
            return True
    return False


def needs_blas(name: str) -> bool:
    return name in ("numpy.dot", "numpy.vdot") or name.startswith("numpy.linalg.")


def _has_no_fixed_length(node: ast.expr) -> bool:
    repeated = isinstance(node, ast.BinOp) and isinstance(node.left, ast.List)
    return repeated or isinstance(node, ast.ListComp | ast.GeneratorExp)


def _is_logger(project: Project, node: ast.expr, depth: int = 0) -> bool:
    """`logging.getLogger(...)`, under a name or from a function of the project's."""
    made = sole_value(node) or node
    if not isinstance(made, ast.Call) or depth > 2:
        return False
    returns = (r for site in project.calls.targets(made) for r in site.function.own(ast.Return))
    return project.called(made) == "logging.getLogger" or any(
        statement.value and _is_logger(project, statement.value, depth + 1) for statement in returns
    )


def _needs(project: Project, function: Function) -> Iterator[str]:
    for callee in reachable(project, function):
        jit = project.jit(callee)
        given_up = callee.key in project.observations.interpreted
        if given_up or (jit and jit.runs is Runs.OBJECT_MODE):
            yield f"`{callee.name}` runs in object mode"
        elif jit is None and callee.node not in extended(project):
            names = (foreign_call(project, call) for call in callee.all(ast.Call))
            yield from (f"`{callee.name}` calls `{name}`" for name in names if name)
