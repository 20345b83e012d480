"""Arrays whose spelling shows that they have few elements, or few columns."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.flow import expression_of
from numbafix.analysis.heat import small_constant
from numbafix.analysis.project import Project


def is_narrow(project: Project, matrix: ast.expr) -> bool:
    matrix = expression_of(matrix)
    if isinstance(matrix, ast.Attribute) and matrix.attr == "T":
        rows = expression_of(matrix.value)
        return _is_made_of_few(project, rows, ("numpy.vstack", "numpy.stack", "numpy.array"))
    if project.called(matrix) in ("numpy.ones", "numpy.zeros", "numpy.empty"):
        shape = tree.argument(matrix, 0, "shape")  # type: ignore[arg-type]
        return isinstance(shape, ast.Tuple) and small_constant(shape.elts[-1]) in (1, 2, 3)
    return _is_made_of_few(project, matrix, ("numpy.column_stack", "numpy.array"))


def _is_made_of_few(project: Project, node: ast.expr, makers: tuple[str, ...]) -> bool:
    match node:
        case ast.Call(args=[ast.Tuple(elts=parts) | ast.List(elts=parts), *_]):
            return project.called(node) in makers and len(parts) <= 3
    return False


def is_tiny(project: Project, call: ast.Call) -> bool:
    match tree.last_name(call.func), call.args:
        case "zeros" | "ones" | "empty" | "full" as name, [shape, *_]:
            return project.called(call) == f"numpy.{name}" and bool(small_constant(shape))
        case "array", [ast.List(elts=items) | ast.Tuple(elts=items), *_]:
            return project.called(call) == "numpy.array" and len(items) <= 8
    return False
