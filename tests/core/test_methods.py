"""Jitted methods."""

from textwrap import dedent, indent

import pytest
from programs import assert_declined, assert_fixed, check, fix, run

START = """\
import numpy as np
from numba import njit

SCALE = 2


class Tank:
    SCALE = 3

    def __init__(self):
        self.level = 1.0
        self.__rate = 0.5
        self.log = [0.0]

"""


def tank(members, caller):
    return f"{START}{indent(dedent(members).strip(), '    ')}\n\n\nt = Tank()\n{dedent(caller)}\n"


FIXED = {
    "class scope and mangling": (
        """
        @njit
        def f(self, k=SCALE, *, rate=1):
            return self.__rate * k * SCALE + Tank.SCALE + rate
        """,
        "print(t.f(), t.f(1, rate=2))",
    ),
    "callee rebinds": (
        """
        @njit
        def step(self, by=1.0):
            self.level += by
            return self.level

        @njit
        def run(self, n):
            total = 0.0
            for _ in range(n):
                self.step()
                total += 2 * self.step(by=0.5)
            if total > 99:
                return -1.0
            return total
        """,
        "print(t.run(2), t.level, t.step())",
    ),
    "bare return and falling off the end": (
        """
        @njit
        def f(self, x):
            if x < 0:
                return
            self.level = x
        """,
        "print(t.f(-1.0), t.level, t.f(4.0), t.level)",
    ),
    "plain and static callees": (
        """
        def half(self, x):
            return x * self.__rate

        @staticmethod
        @njit
        def square(x):
            '''Docs.'''
            return x * x

        @njit
        def f(self, x):
            return self.half(x) + Tank.square(x)
        """,
        "print(t.f(3.0), t.half(np.ones(1)), t.square.__doc__)",
    ),
    "pure property": (
        """
        @property
        def double(self):
            return 2 * self.level

        @njit
        def f(self, x):
            return self.double * x
        """,
        "print(t.f(3.0))",
    ),
    "list attribute": (
        "@njit\ndef f(self, x):\n    self.log.append(x * self.level)",
        "t.f(3.0)\nprint(t.log)",
    ),
    "another instance": (
        "@njit\ndef gap(self, other):\n    return self.level - other.level",
        "u = Tank()\nu.level = 5.0\nprint(t.gap(u))",
    ),
    "raises after it rebinds": (
        """
        @njit
        def f(self, x):
            self.level += x
            if self.level > 3:
                raise OverflowError("full")
            return 3 - self.level
        """,
        "print(t.f(1.0))\ntry:\n    t.f(9.0)\nexcept OverflowError as e:\n    print(e, t.level)",
    ),
    "new attribute": (
        "@njit  # hot\ndef f(self, x):\n    # keep it\n    self.last = x + 1\n    return self.last",
        "print(t.f(3.0), t.last)",
    ),
    "checks before it rebinds": (
        """
        @njit
        def f(self, x):
            if x < 0:
                raise ValueError('''no
        negatives''')
            self.level = x
        """,
        "try:\n    t.f(-1.0)\nexcept ValueError as error:\n    print(error, t.level)",
    ),
}

DECLINED = {
    "a subclass overrides": (
        "def g(self):\n    return 1\n\n@njit\ndef f(self):\n    return self.g()",
        "class Big(Tank):\n    def g(self):\n        return 2",
    ),
    "property with an effect": (
        "@property\ndef n(self):\n    self.level += 1\n    return 1\n\n"
        "@njit\ndef f(self):\n    return self.n",
        "",
    ),
    "may not exist yet": ("@njit\ndef f(self, x):\n    return self.fit if x else 0", ""),
    "new value would be lost": (
        "@njit\ndef f(self, x):\n    self.level += x\n    assert self.level < 9",
        "",
    ),
    "may be affected": (
        "@njit\ndef f(self, other):\n    self.level += 1\n    return other.level",
        "t.f(t)",
    ),
    "an instance replaces": (
        "def g(self):\n    return 1\n\n@njit\ndef f(self):\n    return self.g()",
        "t.g = lambda: 2",
    ),
    "may be a plain Python function": (
        "@njit\ndef f(self):\n    return self.hook()",
        "t.hook = int",
    ),
    "`self.mean` may not exist": (
        "@njit\ndef f(self, new):\n    if new:\n        self.mean = 1.0\n    return self.mean",
        "",
    ),
    "needs the attributes that `f` rebound": (
        "@njit\ndef f(self, x):\n    self.level += 1\n    return 1 / x",
        "def go():\n    t.f(0)\ntry:\n    go()\nexcept ArithmeticError:\n    print(t.level)",
    ),
    "come back as an equal float": (
        "def reset(self):\n    self.level = 0\n\n"
        "@njit\ndef f(self, x):\n    if x > 0:\n        self.level = x / 2",
        "t.reset()\nt.f(-1.0)\nprint(t.level)",
    ),
    "evaluated in another order": (
        "def g(self, a, b):\n    return a - b\n\n"
        "@njit\ndef f(self):\n    return self.g(b=self.log.pop(), a=self.log.pop())",
        "",
    ),
    "needs the object itself": ("@njit\ndef f(self):\n    return self", ""),
}


@pytest.mark.parametrize("name", FIXED)
def test_fixed(name):
    before = tank(*FIXED[name])
    after = assert_fixed(before)["main.py"]
    assert after.count("#") == before.count("#")


@pytest.mark.parametrize("reason", DECLINED)
def test_declined(reason):
    assert_declined(tank(*DECLINED[reason]), reason)


@pytest.mark.parametrize(
    "reason", ["needs the attributes that `f` rebound", "come back as an equal float"]
)
def test_assumption_is_one_that_matters(reason):
    program = tank(*DECLINED[reason])
    forced = run(fix(program, unsafe_fixes=True).texts, compiled=True)
    assert not forced.error
    assert forced.output != run(program, compiled=False).output


@pytest.mark.parametrize(
    ("body", "caught"),
    [("self.level += 1\n    return 1 / x", "KeyError"), ("self.level += 1 / x", "Exception")],
)
def test_failure_that_cannot_show_a_lost_attribute_needs_no_assumption(body, caught):
    caller = f"try:\n    t.f(0)\nexcept {caught}:\n    print(t.level)"
    assert not fix(tank(f"@njit\ndef f(self, x):\n    {body}", caller)).remaining


def test_library_is_told_what_a_failure_leaves():
    method = "@njit\ndef f(self, x):\n    self.level += 1\n    return 1 / x"
    [finding] = fix({"lib/__init__.py": tank(method, "")}).applied
    assert "fails midway" in finding.fix.note


def test_result_that_is_an_attribute_is_returned_once():
    text = fix(tank(*FIXED["callee rebinds"])).texts["main.py"]
    assert "    level += by\n    return level\n" in text
    assert "self.level = _tank_step(self.level, by)\n        return self.level\n" in text


def test_function_called_on_the_class_is_not_a_method():
    assert not check(tank("@njit\ndef add(a, b):\n    return a + b", "print(Tank.add(1, 2))"))
