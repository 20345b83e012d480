import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import did_run, is_typed
from numbafix.analysis.flow import reaching, reads_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.shapes import shapes_in
from numbafix.analysis.type_algebra import kind_of
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import UNKNOWN, Array, options

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def resultant(forces):
        total = 0
        for force in forces:
            total += force
        return total

    print(resultant(np.ones((3, 2))))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def resultant(forces):
        total = np.zeros(forces.shape[1:])
        for force in forces:
            total += force
        return total

    print(resultant(np.ones((3, 2))))
    """,
)

Update = tuple[ast.Name, ast.expr]  # the variable where it is read, and what is combined with it


@rule("scalar-becomes-array", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A variable starts as a number, and a loop adds arrays to it.

    In compiled code a variable has one type, so it has to start as an array. Where the loop never
    runs, the result is then an array of that number.
    """
    for statement in project.cpu_nodes(module, ast.Assign):
        for start in numbers_assigned(statement):
            found = list(updates(tree.assigned_targets(start)[0]))
            if read := next((r for r, operand in found if is_sure(project, r, operand)), None):
                yield Problem(
                    start,
                    f"`{read.id}` starts as a number and becomes an array on line {read.lineno},"
                    " but in compiled code it can have only one type.",
                    f"Start `{read.id}` as an array.",
                    partial(rewrite, start, found),
                )


def is_sure(project: Project, read: ast.Name, operand: ast.expr) -> bool:
    known = [option for option in options(project.type_of(operand)) if option != UNKNOWN]
    arrays = arrays_in(project, operand)
    certain = len(arrays) == len(known) or did_run(project, read)
    return bool(arrays) and certain and is_typed(project, read)


def numbers_assigned(statement: ast.Assign) -> Iterator[ast.expr]:
    value = statement.value
    for number in value.elts if isinstance(value, ast.Tuple) else [value]:
        if type(tree.literal(number)) in (int, float) and tree.assigned_targets(number):
            yield number


def updates(target: ast.expr) -> Iterator[Update]:
    """Each `x += y` or `x = x + y` that sees both the first value and its own."""
    for read in reads_of(target):
        match tree.parent(read):
            case ast.AugAssign(target=written, value=operand) if written is read:
                if read in reaching(read):
                    yield read, operand
            case ast.BinOp(left=left, right=right):
                own = getattr(tree.statement_of(read), "targets", [None])[0]
                if own in reaching(read):
                    yield read, right if left is read else left


def arrays_in(project: Project, node: ast.expr) -> list[Array]:
    return [option for option in options(project.type_of(node)) if isinstance(option, Array)]


def rewrite(start: ast.expr, found: list[Update], patch: Patch) -> None:
    project, statement = patch.project, tree.statement_of(start)
    target, *others = tree.assigned_targets(start)
    if others:
        raise Decline("several variables start from this number")
    require_plain_accumulator(target, found)
    kinds = {option for _, operand in found for option in options(project.type_of(operand))}
    arrays = {(kind.dtype, kind.ndim) for kind in kinds if isinstance(kind, Array)}
    (dtype, rank), *different = arrays
    if different or not dtype or not rank or not all(arrays_in(project, u[1]) for u in found):
        raise Decline("the dtype and the dimensions of what is added are not known, or vary")
    if any(not isinstance(kind, Array) for kind in kinds - {UNKNOWN}):
        raise Decline("what is added is a number in some calls")
    if UNKNOWN in kinds or did_run(project, start):
        patch.assume(
            f"what is added is always a {Array(dtype, rank)}", confirmed=UNKNOWN not in kinds
        )
    if (kind_of(dtype) or 0) < 2:
        if dtype not in ("bool", "int64"):
            raise Decline(f"NumPy would keep adding in {dtype}, and Numba would not")
        dtype = "int64" if isinstance(tree.literal(start), int) else "float64"
    if not same_type_after(project, found, dtype, rank):
        raise Decline("its type changes again in the loop")
    shapes = [shapes_in(project, operand, statement) for _, operand in found]
    if None in shapes or not all(map(is_whole_update, found)):
        shape = "1" if rank == 1 else repr((1,) * rank)  # broadcasts to whatever is added
        for read, operand in found:
            grow_out_of_place(patch, read, operand)
    else:
        distinct = list(dict.fromkeys(text for texts in shapes for text in texts or ()))
        broadcast = f"{patch.names.of('numpy.broadcast_shapes', start)}({', '.join(distinct)})"
        shape = distinct[0] if len(distinct) == 1 else broadcast
    maker = {0: "zeros", 1: "ones"}.get(tree.literal(start), "full")  # type: ignore[call-overload]
    arguments = [shape, *([patch.text(start)] if maker == "full" else [])]
    if dtype != "float64" or maker == "full":
        arguments.append(patch.names.of(f"numpy.{dtype}", start))
    patch.replace(start, f"{patch.names.of(f'numpy.{maker}', start)}({', '.join(arguments)})")
    patch.note(f"If the loop never runs, `{ast.unparse(target)}` is now an array, not a number.")


def require_plain_accumulator(target: ast.expr, found: list[Update]) -> None:
    """A number and an array of it differ in tests, and under a second name."""
    own = [read for read, _ in found]
    loops = tree.loops_around(own[0])
    for read in reads_of(target):
        holder = tree.parent(read)
        tested = isinstance(holder, ast.Compare | ast.BoolOp | ast.If | ast.IfExp | ast.While)
        in_loop = any(
            tree.contains(loop, read) for loop in loops if not tree.contains(loop, target)
        )
        if read not in own and (tested or (in_loop and not isinstance(holder, ast.BinOp))):
            raise Decline("it is also used while it may still be a number", read)


def same_type_after(project: Project, found: list[Update], dtype: str, rank: int) -> bool:
    holders = (tree.statement_of(read) for read, _ in found)
    values = [holder.value for holder in holders if isinstance(holder, ast.Assign)]
    kinds = {(kind.dtype, kind.ndim) for value in values for kind in arrays_in(project, value)}
    return all(kind[0] in (dtype, None) and kind[1] in (rank, None) for kind in kinds)


def is_whole_update(update: Update) -> bool:
    holder = tree.parent(update[0])
    return isinstance(holder, ast.AugAssign) or isinstance(tree.parent(holder), ast.Assign)


def grow_out_of_place(patch: Patch, read: ast.Name, operand: ast.expr) -> None:
    holder = tree.parent(read)
    if isinstance(holder, ast.AugAssign):
        sign = ast.unparse(ast.BinOp(ast.Name("a"), holder.op, ast.Name("b"))).split()[1]
        patch.replace(holder, f"{read.id} = {read.id} {sign} {patch.operand(operand)}")
