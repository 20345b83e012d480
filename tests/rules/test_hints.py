"""Hints appear only where they are sure to matter. `benchmarks/hints.py` measures each."""

import pytest
from snippets import kernel, rules

LOOP = "for i in range(n):\n    "
FIT = "@njit\ndef fit(y):\n    return np.linalg.lstsq(np.column_stack((y, y * y)), y)[0]\n"
CROSS = "@njit\ndef turned(x):\n    return np.array([-x, x])\n"
FACTORY = "def make(c):\n    @njit\n    def g(x):\n        return c * x\n    return {}\n"
CONVERT = "v = [1.0, 2.0]\nfor n in range(9):\n    f(np.array(v), 0, 0, n)\n"


@pytest.mark.parametrize(
    ("program", "hints"),
    [
        (kernel(f"{LOOP}x += fit(a[i])[0]", above=FIT), ["tiny-linear-algebra"]),
        (kernel(f"{LOOP}a(k)", above=FIT, below="f(fit, 0, 0, 0)"), ["tiny-linear-algebra"]),
        (kernel("return fit(a[0])", above=FIT), []),
        (kernel(f"{LOOP}np.linalg.solve(a, a)"), []),
        (kernel(f"{LOOP}x += turned(x)[0]", above=CROSS), ["tiny-allocation"]),
        (kernel(f"{LOOP}v = np.zeros(3)\n    for j in range(n):\n        v[0] += j"), []),
        (kernel(f"{LOOP}v = np.zeros(n)"), []),
        (kernel("pass", below=FACTORY.format("g(1)") + "make(1), make(2)"), ["jit-on-every-call"]),
        (kernel("pass", below=FACTORY.format("g(1)") + "make(1)"), []),
        (kernel("pass", below=FACTORY.format("g") + "make(1), make(2)"), []),
        (kernel("return a[0]", below=CONVERT), ["conversion-in-loop"]),
        (kernel("return a[0]", below=CONVERT + "    v.append(1.0)"), []),
        (kernel("a[0] += 1", below=CONVERT), []),
    ],
)
def test_hints(program, hints):
    assert rules(program) == hints


@pytest.mark.parametrize(
    ("path", "hinted"), [("tests/a.py", False), ("a_test.py", False), ("latest.py", True)]
)
def test_only_tests_may_compile_on_every_call(path, hinted):
    program = kernel("pass", below=FACTORY.format("g(1)") + "make(1), make(2)")
    assert bool(rules({path: program})) == hinted
