import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.blockers import blocked
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.flow import reaching, reads_of
from numbafix.analysis.modules import Module, function_of, variable_of
from numbafix.analysis.project import Project
from numbafix.model import Basis, Severity
from numbafix.observations import Operation
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import FLOAT, INT, Array, Scalar, join_all, options

BEFORE = """
    import numpy as np
    from numba import njit

    @njit
    def successors(ids):
        return ids + 1

    print(successors(np.array([2**60], np.uint64)))
    """
EXAMPLE = Example(BEFORE, BEFORE.replace("ids + 1", "ids + np.uint64(1)"))
OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
BITWISE = (ast.BitAnd, ast.BitOr, ast.BitXor)
UNSIGNED = Scalar("uint64")
UFUNCS = [f"numpy.{name}" for name in "add subtract multiply floor_divide mod remainder".split()]


@rule("unsigned-becomes-float", "numpy", Severity.WARNING, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """An array of `uint64` meets an integer literal, and compiled code makes floats of both.

    NumPy keeps the array's dtype. For Numba the literal is signed, and the only type that takes
    both is `float64`, which loses the last digits of large numbers. The literal is made unsigned.
    So is the signed side of `&`, `|` or `^`, where that turns a mask into a float.
    """
    if "uint64" not in module.words and not project.observations.functions:
        return
    for node in cpu_nodes(project, module, ast.BinOp):
        if isinstance(node.op, OPERATORS):
            yield from problems(project, [node.left, node.right], (Array,))
    for update in cpu_nodes(project, module, ast.AugAssign):
        if isinstance(update.op, OPERATORS) and isinstance(update.target, ast.Name):
            yield from problems(project, [update.target, update.value], (Array,))
    for call in cpu_nodes(project, module, ast.Call):
        if len(call.args) == 2 and project.called(call) in UFUNCS:
            kinds = (Array, Scalar) if project.target.numpy >= (2,) else (Array,)
            yield from problems(project, call.args, kinds)
    yield from signed_masks(project, module)


def signed_masks(project: Project, module: Module) -> Iterator[Problem]:
    refused = blocked(project, module, Operation.OPERATOR)
    with_floats = (each.node for each in refused if FLOAT in each.blocker.operands)
    for function in filter(None, dict.fromkeys(map(function_of, with_floats))):
        sides = [(n.op, n.left, n.right) for n in function.all(ast.BinOp)]
        sides += [(n.op, n.target, n.value) for n in function.all(ast.AugAssign)]
        for operator, *operands in sides:
            for signed, mask in (operands, reversed(operands)):
                is_mixed = was_unsigned(project, mask) and project.type_of(signed) == INT
                if isinstance(operator, BITWISE) and is_mixed and not tree.is_target(signed):
                    message = "In compiled code, this signed integer makes the `uint64` signed too."
                    yield Problem(
                        signed, message, "Make it unsigned.", partial(rewrite, signed, mask)
                    )


def was_unsigned(project: Project, node: ast.expr) -> bool:
    """Before Numba made a float of it."""
    variable = variable_of(node)
    kinds = join_all(map(project.type_of, [node, *(variable.bindings if variable else ())]))
    return set(options(kinds)) - {FLOAT} == {UNSIGNED}


def problems(
    project: Project, operands: list[ast.expr], kinds: tuple[type[Array | Scalar], ...]
) -> Iterator[Problem]:
    for number, other in (operands, reversed(operands)):
        if isinstance(number, ast.Constant) and type(number.value) is int:
            kind = project.type_of(other)
            if isinstance(kind, kinds) and kind.dtype == "uint64":
                message = f"In compiled code, `uint64` and a signed `{number.value}` give floats."
                yield Problem(number, message, "Make it unsigned.", partial(rewrite, number, other))


def rewrite(number: ast.expr, other: ast.expr, patch: Patch) -> None:
    basis = Basis.SHOWN if patch.project.is_proven(other) else Basis.TESTABLE
    patch.rely_on(f"`{ast.unparse(other)}` is always of `uint64`", basis)
    for target in tree.assigned_targets(tree.parent(number)):
        for binding in (b for read in reads_of(target) for b in reaching(read)):
            kind = patch.project.type_of(binding)
            if isinstance(kind, Array) and kind.dtype != "uint64":
                raise Decline("its variable is also given another dtype", binding)
    while isinstance(number, ast.UnaryOp) and isinstance(number.op, ast.Invert):
        number = number.operand  # NumPy makes no `uint64` of a negative integer.
    if any(isinstance(part, ast.Invert | ast.USub) for part in ast.walk(number)):
        raise Decline("it may be negative", number)
    patch.wrap(number, f"{patch.names.of('numpy.uint64', number)}(")
