"""The engine, and the analysis that decides what is compiled."""

from textwrap import dedent

import pytest
from programs import as_files, check, fix, run

from numbafix.engine import Engine
from numbafix.model import FunctionKey
from numbafix.observations import Observations, Seen
from numbafix.options import Target
from numbafix.values import FLOAT, ListOf

BODY = "def f(rows):\n    return rows[0][0]\n"
CALL = "\nf([[1.0]])\n"
PROGRAM = f"from numba import njit\n@njit\n{BODY}{CALL}"


def rules(findings):
    return [finding.rule for finding in findings]


@pytest.mark.parametrize(
    "declaration",
    [
        f"import numba as nb\n@nb.jit\n{BODY}",
        f"from numba import *\n@njit(cache=True)\n{BODY}",
        f"from numba import njit\n{BODY}f = njit(f)",
        f"import functools, numba\nfast = functools.partial(numba.jit, nogil=True)\n@fast\n{BODY}",
        f"try:\n    from numba import njit\nexcept ImportError:\n    njit = id\n@njit\n{BODY}",
        f"from tools import hot\n@hot\n{BODY}",
        f"import tools\n@tools.tuned(True)\n{BODY}",
    ],
)
def test_compiled_functions_are_recognised(declaration):
    tools = """
        import numba
        def hot(function):
            return numba.njit(function, cache=True)
        def tuned(fast):
            def decorate(function):
                return numba.njit(fastmath=fast)(function)
            return decorate
    """
    found = check({"main.py": declaration + CALL, "tools.py": tools})
    assert rules(found) == ["nested-list-argument"]


@pytest.mark.parametrize(
    "declaration",
    [
        f"import numba\nfrom jax import jit\n@jit\n{BODY}",
        f"import numba\n@numba.jit(forceobj=True)\n{BODY}",
        f"import numba\n{BODY}fast = numba.njit(f)",
    ],
)
def test_other_functions_are_not(declaration):
    assert not check(declaration + CALL)


def test_unparsable_file_is_named_and_the_rest_is_fixed():
    outcome = fix({"bad.py": "def broken(:\n", "main.py": PROGRAM})
    assert rules(outcome.applied) == ["nested-list-argument"]
    assert [(f.rule, f.path, f.line) for f in outcome.remaining] == [
        ("unreadable-file", "bad.py", 1)
    ]


@pytest.mark.parametrize(
    ("comment", "reported"),
    [("ignore", False), ("ignore[lists]", False), ("ignore[dict-argument]", True)],
)
def test_inline_ignore(comment, reported):
    assert bool(check(PROGRAM.replace("(rows):", f"(rows):  # numbafix: {comment}"))) is reported


LIBRARY_CALL = "import numba, pandas\n@numba.njit\ndef f(x):\n    return pandas.Series(x)\n"


@pytest.mark.parametrize("program", [PROGRAM, LIBRARY_CALL])
def test_error_in_a_bare_jit_is_a_warning_where_numba_falls_back(program):
    program = program.replace("njit", "jit")
    assert check(program)[0].severity == "error"
    assert check(program, target=Target(numba=(0, 58)))[0].severity == "warning"


def test_refused_fix_stays_a_finding():
    outcome = Engine().fix(as_files(PROGRAM), accept=lambda finding, texts: False)
    assert outcome.texts["main.py"] == PROGRAM
    assert outcome.remaining[0].fix


def test_run_supplies_what_the_source_does_not():
    files = as_files(PROGRAM.replace("[[1.0]]", "__import__('data').load()"))
    shown = {"rows": ListOf(ListOf(FLOAT), rectangular=True)}
    seen = Observations({FunctionKey("main.py", "f"): Seen(parameters=shown, from_python=shown)})
    assert not Engine().check(files)
    outcome = Engine().fix(files, seen)
    assert "np.array(" in outcome.texts["main.py"]
    assert not outcome.remaining


def test_public_function_keeps_its_meaning_for_arrays():
    library = "from numba import njit\n@njit\ndef twice(x):\n    return x * 2\nY = twice([1])\n"
    outcome = fix({"pkg/__init__.py": library})
    assert not outcome.applied
    assert "other callers may pass an array" in outcome.remaining[0].declined


WORKING = {
    "object mode among options that are unpacked": """
        from numba import jit

        options = {"forceobj": True}

        @jit(**options)
        def f(x):
            return np.pad(x, 1)

        @jit(**dict(forceobj=True))
        def g(x):
            return np.einsum("i->", x)

        print(g(f(np.ones(2))))
    """,
    "one dtype for each signature": """
        @njit(["f4(f4[::1], f4[::1])", "f8(f8[::1], f8[::1])"])
        def f(a, b):
            return a @ b
    """,
    "a flag that asks for a second result": """
        def load(labels=False):
            data = np.ones((2, 2))
            if labels:
                return data, np.zeros(2, dtype=bool)
            return data

        @njit
        def f(y):
            return np.dot(y, y)

        for row in load():
            print(f(row))
    """,
    "an integer that is annotated as a float": """
        @njit
        def text(low: int):
            return str(low)

        def show(low: float):
            return text(low)

        print(*map(show, [3]))
    """,
    "a wrapper that serves with and without brackets": """
        import os

        def stable(function=None):
            def wrap(function):
                os.getcwd()
                return njit(function)

            if function is None:
                return wrap
            return wrap(function)

        def build(step):
            compiled = stable(step)

            @njit
            def f(x):
                return compiled(x)

            return f

        print(build(lambda x: x + 1)(1))
    """,
}


@pytest.mark.parametrize("kind", WORKING)
def test_working_code_gets_no_finding(kind):
    program = f"import numpy as np\nfrom numba import njit\n{dedent(WORKING[kind])}"
    assert not run(program, compiled=True).error
    assert not check(program)
