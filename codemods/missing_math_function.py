import ast
from collections.abc import Iterator
from functools import partial

from numbafix import facts
from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.extensions import extended
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Basis, Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.expressions import replace_operand
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule

EXAMPLE = Example(
    """
    import math
    from numba import njit

    @njit
    def digits(n, base):
        return 1 + int(math.log(n, base))

    print(digits(100, 7))
    """,
    """
    import math
    from numba import njit

    @njit
    def digits(n, base):
        return 1 + int(math.log(n) / math.log(base))

    print(digits(100, 7))
    """,
)

MISSING = frozenset("comb dist factorial fsum isclose isqrt perm prod".split())
HELPERS = {
    "factorial": '''
        def __NAME__(n):
            """The same as math.factorial, while that fits in 64 bits."""
            if n < 0:
                raise ValueError("factorial() not defined for negative values")
            if n > 20:
                raise OverflowError("the factorial does not fit in 64 bits")
            product = 1
            for factor in range(2, n + 1):
                product *= factor
            return product
        ''',
    "isclose": '''
        def __NAME__(a, b, rel_tol=1e-09, abs_tol=0.0):
            """The same as math.isclose."""
            if rel_tol < 0 or abs_tol < 0:
                raise ValueError("tolerances must be non-negative")
            x, y = np.float64(a), np.float64(b)
            if not (np.isfinite(x) and np.isfinite(y)):
                return bool(x == y)
            return bool(abs(x - y) <= max(rel_tol * max(abs(x), abs(y)), abs_tol))
        ''',
}


@rule("missing-math-function", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code calls a part of `math` that Numba lacks, such as `math.log` with a base.

    The logarithm becomes a quotient, as Python computes it. `math.hypot` of more than two numbers
    is nested, and `math.isclose` and `math.factorial` get a small compiled helper.
    """
    if not facts.KNOWN_NUMPY_SUPPORT.include(project.target) or "math" not in module.source.text:
        return
    for call in typed_nodes(project, module, ast.Call):
        dotted = project.called(call) or ""
        library, _, name = dotted.partition(".")
        if library != "math" or dotted in extended(project) or tree.has_starred(call):
            continue
        if name == "log" and len(call.args) == 2:
            message, remedy = "Numba's `math.log` takes no base.", "Divide by the base's logarithm."
            yield Problem(call, message, remedy, partial(quotient, call))
        elif name == "hypot" and len(call.args) > 2:
            message, remedy = "Numba's `math.hypot` takes two numbers.", "Nest the calls."
            yield Problem(call, message, remedy, partial(nested, call))
        elif name in MISSING:
            rewrite = partial(use_helper, call, name) if name in HELPERS else None
            message = f"Numba does not compile `{dotted}`."
            yield Problem(call, message, "Write it as a compiled helper.", rewrite)


def quotient(call: ast.Call, patch: Patch) -> None:
    logarithms = (f"{patch.text(call.func)}({patch.item(number)})" for number in call.args)
    replace_operand(patch, call, " / ".join(logarithms))


def nested(call: ast.Call, patch: Patch) -> None:
    text, *others = map(patch.item, call.args)
    for other in others:
        text = f"{patch.text(call.func)}({text}, {other})"
    patch.replace(call, text)


def use_helper(call: ast.Call, name: str, patch: Patch) -> None:
    if name == "factorial" and call.args:
        number = tree.literal(call.args[0])
        if isinstance(number, int) and number > 20:
            raise Decline("the factorial does not fit in 64 bits")
        if not isinstance(number, int):
            patch.rely_on(
                f"`{ast.unparse(call.args[0])}` is at most 20, so that its factorial fits",
                Basis.TESTABLE,
            )
    patch.replace(call.func, jitted_helper(patch, f"_{name}", HELPERS[name], call))
