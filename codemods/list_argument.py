import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.arguments import PlainArgument, plain_arguments
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.sharing import sources
from numbafix.analysis.type_algebra import has_fractions, nesting, number_dtype
from numbafix.analysis.usage import usage_of
from numbafix.model import Severity
from numbafix.rewrite import list_idioms
from numbafix.rewrite.aliasing import require_unshared
from numbafix.rewrite.conversions import Conversion, convert_arguments
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.list_forms import Shape, choose_form
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.signatures import redeclare
from numbafix.rule import Example, Problem, rule
from numbafix.values import ListOf

NESTED = Example(
    """
    from numba import njit

    @njit
    def count_full(shelves):
        return sum([shelf == [1, 1] for shelf in shelves])

    shelves = [[1, 1], [0, 1], [1, 1]]
    print(count_full(shelves))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def count_full(shelves):
        return sum([list(shelf) == [1, 1] for shelf in shelves])

    shelves = np.array([[1, 1], [0, 1], [1, 1]])
    print(count_full(shelves))
    """,
)
FLAT = Example(
    """
    from numba import njit

    @njit
    def halve(values):
        for i in range(len(values)):
            values[i] /= 2

    doses = [1.0, 3.0]
    for _ in range(2):
        halve(doses)
    print(doses)
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def halve(values):
        for i in range(len(values)):
            values[i] /= 2

    doses = [1.0, 3.0]
    doses_array = np.array(doses)
    for _ in range(2):
        halve(doses_array)
    doses[:] = doses_array.tolist()
    print(doses)
    """,
)


@rule("nested-list-argument", "lists", Severity.ERROR, [NESTED])
def nested(project: Project, module: Module) -> Iterator[Problem]:
    """A list of lists is passed to a compiled function.

    Numba cannot take one. Rows of one length become a 2-D array, ragged rows a typed list of
    arrays, and rows that grow a typed list of typed lists. The conversion goes where the data is
    built, or else outside every loop that leaves it alone. Operations that mean something else on
    arrays (`+`, `*`, `==`, slices) are rewritten, and changes are copied back for the caller.
    """
    for found in plain_arguments(project, module, ListOf):
        if nesting(found.value)[0] > 1:
            yield Problem(
                found.parameter,
                f"`{found.function.name}` is given a list of lists as `{found.parameter.arg}`, "
                "which Numba cannot take.",
                "Pass an array, or a typed list if the rows differ in length.",
                partial(convert, found),
                severity=None if found.certain else Severity.WARNING,
            )


@rule("list-argument", "lists", Severity.WARNING, [FLAT])
def flat(project: Project, module: Module) -> Iterator[Problem]:
    """A plain list is passed to a compiled function.

    Numba copies such a "reflected" list in and out on every call, refuses an empty or mixed one,
    and has deprecated it. Numbers become an array; a list that grows, or that holds anything else,
    becomes a typed list.
    """
    for found in plain_arguments(project, module, ListOf):
        if nesting(found.value)[0] == 1:
            yield Problem(
                found.parameter,
                f"`{found.function.name}` is given a plain list as `{found.parameter.arg}`, "
                "which Numba has deprecated.",
                "Pass an array, or a typed list if it has to grow.",
                partial(convert, found),
            )


def convert(found: PlainArgument, patch: Patch) -> None:
    project, name = patch.project, found.parameter.arg
    usage = usage_of(project, [found.parameter], nesting(found.value)[0])
    require_unshared(patch, found, usage)
    form = choose_form(patch, found.value, usage, name, rectangular=is_rectangular(found, patch))
    if usage.writes and number_dtype(form.item) and found.unseen and not has_fractions(form.item):
        if form.levels > 1:
            raise Decline(
                f"callers out of sight may have fractions stored in the integers of `{name}`"
            )
    if (
        form.levels == 1
        and project.hidden_callers(found.function)
        and not list_idioms.suits(project, usage, form)
    ):
        form = replace(
            form, shape=Shape.TYPED
        )  # closer to a list, so the function can stay as it is
    made = (source for a in found.arguments for source in sources(project, a) or ())
    for number in (n for s in made for n in tree.find(s, ast.Constant) if form.dtype == "float64"):
        if isinstance(number.value, int) and number.value > 2**53:
            raise Decline("it mixes floats with an integer that a float would round", number)
    jit = project.jit(found.function)
    if jit and jit.signatures:
        form = replace(form, dtype=number_dtype(form.item))
    if form.shape is Shape.ARRAY and form.levels > 1 and not is_proven_rectangular(found, project):
        patch.assume(f"the rows of `{name}` have one length", confirmed=True)
    list_idioms.adapt(patch, usage, form)
    redeclare(patch, found.function, found.parameter, form.result)
    conversion = Conversion(
        "list",
        "array" if form.shape is Shape.ARRAY else "typed",
        usage,
        partial(form.converted, patch),
        partial(form.written_back, patch, usage),
        lambda other: list_idioms.suits(project, other, form),
    )
    convert_arguments(patch, found, conversion)
    patch.retype(found.function, name, form.result)


def is_proven_rectangular(found: PlainArgument, project: Project) -> bool:
    passed = [project.type_of(argument) for argument in found.arguments]
    return not found.unseen and all(isinstance(p, ListOf) and p.rectangular for p in passed)


def is_rectangular(found: PlainArgument, patch: Patch) -> bool:
    """One run speaks for a script's data, but not for a library's."""
    project = patch.project
    seen = project.seen(found.function)
    shown = seen.from_python.get(found.parameter.arg) if seen else None
    trusted = not found.unseen and not project.graph.in_package(found.function.module)
    denied = isinstance(found.value, ListOf) and found.value.rectangular is False
    by_run = trusted and not denied and isinstance(shown, ListOf) and bool(shown.rectangular)
    return is_proven_rectangular(found, project) or by_run
