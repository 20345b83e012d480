import ast
import re
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import node_at
from numbafix.analysis.dataflow import feeding
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import is_array
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import function_of, variable_of
from numbafix.analysis.views import writes_through
from numbafix.model import Severity
from numbafix.rewrite.checks import check_before
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import options

BEFORE = """
    import numpy as np
    from numba import njit

    @njit
    def settle(level, rounds):
        for _ in range(rounds):
            level = (level + level[::-1]) / 2
        return level

    print(settle(np.array([3, 0]), 2))
    """
EXAMPLE = Example(BEFORE, BEFORE.replace("for _", "level = level * 1.0\n        for _"))

CONFLICT = re.compile(
    r"Cannot unify array\((\w+), (\d+)d, .\) and array\((\w+), \2d, .\) for '(\w+)"
)
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult)


@rule("array-changes-dtype", "compiler", Severity.ERROR, [EXAMPLE], whole_only=True)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A loop gives an array variable a value of another dtype.

    `--run` shows what NumPy does. Where integers turn into floats, the array is converted before
    the loop. Where NumPy keeps float32 and only Numba widens it, the result is cast back.
    """
    rejections = (r for r in project.observations.rejections if r.path == module.path)
    found = {(r.line, m[1], m[3], m[4]) for r in rejections if (m := CONFLICT.search(r.message))}
    for line, old, new, name in sorted(found):
        at = node_at(module, line)
        loop = at if isinstance(at, tree.Loop) else next(iter(tree.loops_around(at)), None)
        targets = [
            node
            for node in (tree.find(loop, ast.Name) if loop else ())
            if node.id == name and tree.assigned_value(node)
        ]
        if isinstance(loop, ast.stmt) and targets:
            yield Problem(
                targets[-1],
                f"`{name}` holds both {old} and {new} in this loop, but in compiled code an array"
                " variable has one dtype.",
                f"Give `{name}` one dtype throughout.",
                partial(rewrite, loop, targets),
            )


def rewrite(loop: ast.stmt, targets: list[ast.Name], patch: Patch) -> None:
    name, function = targets[0].id, function_of(loop)
    seen = patch.project.seen(function) if function else None
    held = [seen.variables.get(name), seen.parameters.get(name)] if seen else []
    dtypes = {getattr(o, "dtype", None) for value in held if value for o in options(value)}
    if dtypes == {"float32"}:
        values = list(filter(None, map(tree.assigned_value, targets)))
        check_same_floats(patch, loop, targets[0], values)
        for value in values:
            patch.replace(value, f"{patch.operand(value)}.astype({name}.dtype)")
    elif dtypes == {"int64", "float64"}:
        require_only_arithmetic(patch.project, loop, targets[0])
        patch.before(loop, f"{name} = {name} * 1.0")  # Unlike `astype`, this never narrows.
    else:
        raise Decline("the run does not show which dtype is meant")


def check_same_floats(
    patch: Patch, loop: ast.stmt, target: ast.Name, values: list[ast.expr]
) -> None:
    """NumPy keeps the variable's dtype only if it is a float, and no other array is wider."""
    project, name = patch.project, target.id
    inputs = feeding(project, values, project.is_proven, callers=False)
    arrays = (n.arg for n in inputs if isinstance(n, ast.arg) and is_array(project.type_of(n)))
    others = [f"{other}.dtype == {name}.dtype" for other in arrays if other != name]
    test = " and ".join([f'{name}.dtype.kind == "f"', *others])
    check_before(patch, loop, test, f"`{name}` and the arrays that it meets hold one kind of float")


def require_only_arithmetic(project: Project, loop: ast.stmt, target: ast.Name) -> None:
    """Decline where it matters that the first array holds integers, or is the caller's own."""
    variable = variable_of(target)
    for read in variable.reads if variable else ():
        if tree.start(read) < tree.start(loop):
            continue
        if write := next(
            (w for w in writes_through(project, read) if not isinstance(w, ast.Return)), None
        ):
            raise Decline("the array is also written in place", write)
        for child, holder in tree.lineage(read):
            as_index = isinstance(holder, ast.Subscript) and child is holder.slice
            integral = isinstance(holder, ast.BinOp) and not isinstance(holder.op, ARITHMETIC)
            if as_index or integral or getattr(holder, "attr", "") == "dtype":
                raise Decline("its integers may matter as integers", read)
            measured = getattr(holder, "attr", "") in ("shape", "size")
            if measured or project.called(holder) == "builtins.len" or isinstance(holder, ast.stmt):
                break
