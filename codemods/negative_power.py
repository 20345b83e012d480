import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.dataflow import feeding
from numbafix.analysis.integers import is_fractional
from numbafix.analysis.modules import Module, variable_of
from numbafix.analysis.program import place
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import is_integer
from numbafix.model import Basis, Severity
from numbafix.rewrite.expressions import make_float
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule

BEFORE = """
    from numba import njit

    @njit
    def inverse_squares(count):
        return sum([n**-2 for n in range(1, count + 1)])

    print(inverse_squares(3))
    """
EXAMPLE = Example(BEFORE, BEFORE.replace("n**-2", "float(n)**-2"))
KEEPING = ("int", "array", "asarray", "List")


@rule("negative-power", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """An integer is raised to a negative power, which compiles and gives 0.

    Python gives a float, so the base is made one. Where the exponent is a negated variable, and so
    may be positive, or a variable that a caller gives a negative number, it is a warning.
    """
    for power, base, exponent in powers(project, module):
        match exponent:
            case ast.UnaryOp(ast.USub()):
                are_integers = all(is_integer(project.type_of(part)) for part in (base, exponent))
                if are_integers and tree.literal(base) not in (1, -1) and not is_tested(exponent):
                    yield Problem(
                        power,
                        "In compiled code, a negative power of an integer is 0.",
                        "Make the base a float.",
                        partial(rewrite, base, exponent),
                        Severity.WARNING if tree.literal(exponent) is ... else None,
                    )
            case _ if isinstance(power, ast.BinOp) and tree.literal(exponent) is ...:
                if is_scale(project, power) and (given := negative_source(project, exponent)):
                    yield Problem(
                        power,
                        "In compiled code, a negative power of an integer is 0, "
                        f"and {place(given)} gives this one a negative exponent.",
                        "Make the base a float.",
                        partial(make_float, base),
                        Severity.WARNING,
                    )


def powers(project: Project, module: Module) -> Iterator[tuple[ast.expr, ast.expr, ast.expr]]:
    """Each with its base and its exponent."""
    for node in cpu_nodes(project, module, ast.BinOp):
        if isinstance(node.op, ast.Pow):
            yield node, node.left, node.right
    for call in cpu_nodes(project, module, ast.Call) if "pow" in module.words else ():
        if len(call.args) == 2 and project.called(call) == "builtins.pow":
            yield call, call.args[0], call.args[1]


def is_scale(project: Project, power: ast.BinOp) -> bool:
    """Whether it is a power of integers that at once meets a float, or a division."""
    holder = tree.parent(power)
    if not isinstance(holder, ast.BinOp) or tree.literal(power.left) in (1, -1):
        return False
    other = holder.left if power is holder.right else holder.right
    are_integers = all(is_integer(project.type_of(part)) for part in (power.left, power.right))
    return are_integers and (
        isinstance(holder.op, ast.Div) or is_fractional(project.type_of(other))
    )


def negative_source(project: Project, exponent: ast.expr) -> ast.AST | None:
    """A negative literal that reaches it unchanged and untested."""

    def may_change_it(node: ast.AST) -> bool:
        is_made = not isinstance(node, ast.Call) or tree.last_name(node.func) in KEEPING
        return not is_made or isinstance(node, ast.BinOp | ast.Compare)

    behind = feeding(project, [exponent], may_change_it)
    variables = {variable for variable in map(variable_of, behind) if variable}
    reads = (read for variable in variables for read in variable.reads)
    if any(isinstance(h, ast.Compare) for read in reads for h in tree.ancestors(read)):
        return None
    return next((n for n in behind if isinstance(v := tree.literal(n), int) and v < 0), None)


def is_tested(exponent: ast.UnaryOp) -> bool:
    """As in `if e < 0: return 10 ** -e`, where the author has seen to the sign."""
    names = {name.id for name in tree.find(exponent, ast.Name)}
    tests = (
        holder.test
        for child, holder in tree.lineage(exponent)
        if (isinstance(holder, ast.If) and child in holder.body)
        or (isinstance(holder, ast.IfExp) and child is holder.body)
    )
    compared = (test for test in tests if isinstance(test, ast.Compare))
    below = (
        c.left
        for c in compared
        if isinstance(c.ops[0], ast.Lt | ast.LtE) and tree.literal(c.comparators[0]) == 0
    )
    return any(tree.last_name(value) in names for value in below)


def rewrite(base: ast.expr, exponent: ast.UnaryOp, patch: Patch) -> None:
    if tree.literal(exponent) is ...:
        patch.rely_on(f"`{ast.unparse(exponent.operand)}` is never negative", Basis.TESTABLE)
    make_float(base, patch)
