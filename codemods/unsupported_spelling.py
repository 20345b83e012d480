import ast
from collections.abc import Callable, Iterator
from functools import partial

from numbafix import facts
from numbafix.analysis import tree
from numbafix.analysis.certainty import is_typed
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import NumpyCall, is_array, numpy_calls, rank_of
from numbafix.analysis.project import Project
from numbafix.analysis.support import has_blas
from numbafix.analysis.types.algebra import is_integer, number_dtype
from numbafix.model import Basis, Severity
from numbafix.rewrite.checks import check_rank
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.expressions import replace_operand
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.products import multiply_by_loops
from numbafix.rule import Example, Problem, rule
from numbafix.values import Array, options

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def gain(error):
        return np.clip(2.0 * error, -1.0, 1.0)

    print(gain(0.75))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def gain(error):
        return min(max(2.0 * error, -1.0), 1.0)

    print(gain(0.75))
    """,
)

SPREAD = '''
def __NAME__(a, ddof):
    """The same as np.var(a, ddof=ddof)."""
    return np.divide(np.var(a) * a.size, max(a.size - ddof, 0))
'''
DEFAULTS = {
    "random.normal": {"loc": "0.0", "scale": "1.0"},
    "random.uniform": {"low": "0.0", "high": "1.0"},
    "random.exponential": {"scale": "1.0"},
}
NAMES = {
    *"clip matmul round array std var linspace diff flip roll repeat delete tolist".split(),
    *DEFAULTS,
}
PYTHON_SIZED = ("bool", "int64", "float64", "complex128")
Respelling = tuple[str, str, Callable[[Patch], None]]  # what fails, the remedy, and its rewrite


@rule("unsupported-spelling", "numpy", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A call does not compile as it is spelled, and an equal one does.

    These are `np.clip` of a number, `np.matmul`, `.round()`, `.tolist()`, `np.array` of an array,
    `ddof=`, `endpoint=False`, `axis=` in `np.diff`, `np.flip`, `np.roll`, `np.repeat` and
    `np.delete`, a random draw that gives `size=` but omits other parameters, and Python's `any` or
    `all` of an array.
    """
    for call in numpy_calls(project, module, NAMES):
        if found := respelling(project, call):
            yield Problem(call.node, f"Numba does not compile {found[0]}.", *found[1:])
    for node in cpu_nodes(project, module, ast.Call):
        name = getattr(node.func, "id", "")
        if name in ("any", "all") and project.called(node) == f"builtins.{name}" and node.args:
            if rank_of(project.type_of(node.args[0])) == 1 and is_typed(project, node):
                message = f"Numba does not compile Python's `{name}`."
                yield Problem(node, message, f"Use `np.{name}`.", partial(from_numpy, node, name))


def respelling(project: Project, call: NumpyCall) -> Respelling | None:
    given, node = call.given, call.node
    first = project.type_of(given[0]) if given else None
    if first is None or tree.has_starred(node):
        return None
    match call.name:
        case "clip" if len(node.args) == 3 and number_dtype(first):
            return "`np.clip` of a number", "Use `min` and `max`.", partial(clip, call)
        case "matmul" if len(node.args) == len(given) == 2:
            return "`np.matmul`", "Use `@`.", partial(matmul, node)
        case "round" if call.receiver and is_array(first) and not node.keywords:
            return "the method `.round()`", "Use `np.round`.", partial(rounded, call)
        case "array" if is_array(first) and len(given) <= 1 + bool(call.argument(1, "dtype")):
            return "`np.array` of an array", "Copy it with a method.", partial(copied, call)
        case "std" | "var" if call.argument(None, "ddof") and len(given) == 2:
            return "`ddof=`", "Rescale the variance.", partial(spread, call)
        case "linspace" if call.argument(3, "endpoint") and len(given) == 4:
            return "`endpoint=`", "Take one more point, and drop it.", partial(linspace, call)
        case "diff" | "flip" if call.argument(None, "axis") and len(given) == 2:
            return f"`axis=` in {call.label}", "Write it with slices.", partial(sliced, call)
        case "roll" | "repeat" | "delete" if call.argument(2, "axis") and len(given) == 3:
            if facts.KNOWN_NUMPY_SUPPORT.include(project.target):
                remedy = "Apply it to the indices of that axis."
                return f"`axis=` in {call.label}", remedy, partial(by_indices, call)
        case "tolist" if call.receiver and is_array(first):
            if facts.KNOWN_NUMPY_SUPPORT.include(project.target):
                return "`.tolist()`", "Write a list comprehension.", partial(listed, call)
        case name if name in DEFAULTS and call.argument(None, "size"):
            if len(given) <= len(DEFAULTS[name]):
                return "`size=` without the other parameters", "Give them all.", partial(draw, call)
    return None


def clip(call: NumpyCall, patch: Patch) -> None:
    value, *bounds = call.node.args
    text = patch.item(value)
    for bound, name in zip(bounds, ("max", "min"), strict=True):
        if tree.literal(bound) is ... and not is_integer(patch.project.type_of(bound)):
            # The ufuncs also take an array as a bound, and pass a NaN on.
            text = f"{patch.names.of(f'numpy.{name}imum', value)}({text}, {patch.item(bound)})"
        elif tree.literal(bound) is not None:
            text = f"{patch.names.of(f'builtins.{name}', value)}({text}, {patch.item(bound)})"
    patch.replace(call.node, text)


def matmul(node: ast.Call, patch: Patch) -> None:
    if not has_blas(patch.project):
        multiply_by_loops(patch, node, node.args)
        return
    replace_operand(patch, node, " @ ".join(map(patch.operand, node.args)))


def rounded(call: NumpyCall, patch: Patch) -> None:
    arguments = ", ".join(map(patch.item, call.given))
    patch.replace(call.node, f"{patch.names.of('numpy.round', call.node)}({arguments})")


def copied(call: NumpyCall, patch: Patch) -> None:
    dtype = call.argument(1, "dtype")
    method = f"astype({patch.item(dtype)})" if dtype else "copy()"
    patch.replace(call.node, f"{patch.operand(call.given[0])}.{method}")


def spread(call: NumpyCall, patch: Patch) -> None:
    subject, ddof = call.given
    if not call.receiver and not is_array(patch.project.type_of(subject)):
        patch.wrap(subject, f"{patch.names.of('numpy.asarray', subject)}(")
    helper = jitted_helper(patch, "_variance", SPREAD, call.node)
    text = f"{helper}({patch.item(subject)}, {patch.item(ddof)})"
    root = patch.names.of("numpy.sqrt", call.node)
    patch.replace(call.node, f"{root}({text})" if call.name == "std" else text)


def linspace(call: NumpyCall, patch: Patch) -> None:
    count, endpoint = call.argument(2, "num"), tree.literal(call.argument(3, "endpoint"))
    if count is None or len(call.node.args) < 2 or not isinstance(endpoint, bool):
        raise Decline("`endpoint` is not a constant, or there are other options")
    ends = ", ".join(map(patch.item, call.node.args[:2]))
    rest = f"{patch.item(count)})" if endpoint else f"{patch.operand(count)} + 1)[:-1]"
    patch.replace(call.node, f"{patch.text(call.node.func)}({ends}, {rest}")


def sliced(call: NumpyCall, patch: Patch) -> None:
    subject, axis = call.given[0], tree.literal(call.given[1])
    found = options(patch.project.type_of(subject))
    if not isinstance(axis, int) or axis < -1:
        raise Decline("`axis` is not a constant from -1 on")
    if not all(isinstance(o, Array) and o.dtype not in (None, "bool") for o in found):
        patch.rely_on(f"`{ast.unparse(subject)}` is an array of numbers", Basis.TESTABLE)
    start = f"{patch.operand(subject)}[{':, ' * axis if axis >= 0 else '..., '}"
    if call.name == "flip":
        patch.replace(call.node, f"{start}::-1]")
    elif tree.is_simple(subject):
        replace_operand(patch, call.node, f"{start}1:] - {start}:-1]")
    else:
        raise Decline("its argument would be computed twice; give that a name first")


def by_indices(call: NumpyCall, patch: Patch) -> None:
    subject, amount, written_axis = call.given
    rank, axis = rank_of(patch.project.type_of(subject)), tree.literal(written_axis)
    in_order = written_axis is call.argument(2, "axis") and subject is call.argument(0)
    if not rank or not isinstance(axis, int) or not -rank <= axis < rank or not in_order:
        raise Decline("`axis` is not a constant, or the rank of the array is not known")
    if not tree.is_simple(subject):
        raise Decline("its argument would be computed twice; give that a name first")
    if call.name != "delete" and not is_integer(patch.project.type_of(amount)):
        raise Decline(f"`{ast.unparse(amount)}` is not known to be an integer", amount)
    if axis < 0:
        check_rank(patch, subject, rank)
    array, axis = patch.operand(subject), axis % rank
    function, arange = (patch.names.of(f"numpy.{n}", call.node) for n in (call.name, "arange"))
    indices = f"{function}({arange}({array}.shape[{axis}]), {patch.item(amount)})"
    patch.replace(call.node, f"{array}[{':, ' * axis}{indices}]")


def listed(call: NumpyCall, patch: Patch) -> None:
    """Compiled, `.item()` does not widen a narrower number as it does in Python."""
    kinds = options(patch.project.type_of(call.given[0]))
    if not all(isinstance(k, Array) and k.ndim == 1 and k.dtype in PYTHON_SIZED for k in kinds):
        raise Decline("it is not known to be a 1-D array of 64-bit numbers or of booleans")
    name = patch.names.fresh("value", call.node)
    patch.replace(call.node, f"[{name}.item() for {name} in {patch.item(call.given[0])}]")


def draw(call: NumpyCall, patch: Patch) -> None:
    parameters = {**DEFAULTS[call.name], "size": ""}
    values = [call.argument(position, name) for position, name in enumerate(parameters)]
    if not all(tree.is_simple(keyword.value) for keyword in call.node.keywords[1:]):
        raise Decline("its arguments would be evaluated in another order")
    texts = [patch.item(v) if v else d for v, d in zip(values, parameters.values(), strict=True)]
    patch.replace(call.node, f"{patch.text(call.node.func)}({', '.join(texts)})")


def from_numpy(node: ast.Call, name: str, patch: Patch) -> None:
    patch.replace(node.func, patch.names.of(f"numpy.{name}", node))
