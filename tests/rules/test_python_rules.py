import pytest
from programs import assert_declined, assert_fixed, check, fix
from snippets import kernel, rules

SCALE = "SCALE = 2\ndef scaled(v):\n    return SCALE * v\n"


@pytest.mark.parametrize(
    "body",
    [
        # Past the first zero, the test would divide by it.
        """
        i = 7
        while n < 9 and not any(i == 0 or 6 // int(i) == n for i in k):
            n += 1
        total = i + sum(i * j for i in k for j in range(i) if j)
        return i, n, total, [max(v - r for v in k) for r in range(2)], next(v for v in k if v < 3)
        """,
        """
        x = sum((x * v for v in k), x)
        rows = sum(row for row in a)
        return x, rows, min((v for v in k if v > 5), default=-1), np.fromiter((-v for v in k), int)
        """,
        """
        total, scale, speed, top = 0, 1, 0, -np.inf
        for i in range(n):
            total += np.roll(a[i], 1)
            scale /= k + 1
            speed = 0.9 * speed - x * a[i]
            top = np.maximum(top, a[:, i])
        return total, scale, speed, top
        """,
        """
        print(f"{x} of {n}")  # as text
        if n > 5:
            raise ValueError("too many: {}".format(n))
        name = f"{x:.2f}"
        return name
        """,
    ],
)
def test_fixed(body):
    assert_fixed(kernel(body))


def test_helpers_two_deep_in_another_module_still_take_lists_from_python():
    texts = assert_fixed(
        {
            "main.py": kernel("return lib.norm(k)", above="import lib\nprint(lib.norm([3, 4.0]))"),
            "lib.py": "def _sq(v):\n    return v * v\n\ndef norm(p):\n    return _sq(p[0])\n",
        }
    )
    assert texts["lib.py"].count("@register_jitable") == 2


def test_a_function_passed_from_python_becomes_a_dispatcher():
    program = kernel("return a(x)", above=SCALE, below="print(f(scaled, 0, 1.5, 0))")
    assert "@njit\ndef scaled" in assert_fixed(program)["main.py"]


def test_ties_keep_their_order():
    body = """
    pairs = [(i % 3, i) for i in range(20)]
    ranked = sorted(pairs, key=lambda pair: pair[0] / 2, reverse=n > 0)
    pairs.sort(key=lambda pair: pair[0])
    return ranked, pairs
    """
    assert {finding.severity for finding in check(kernel(body))} == {"hint"}
    assert not fix(kernel(body)).applied
    assert_fixed(kernel(body), unsafe_fixes=True)


def handler(statement, caught):
    return kernel(f"try:\n    {statement}\nexcept {caught}:\n    x = 0.0\nreturn x")


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (kernel("return scaled(x)", above=SCALE, below="SCALE = 3"), "freeze `SCALE`"),
        (
            kernel(
                "return g(n)", above="T = np.ones(3)\ndef g(i):\n    return T[i]", below="T[0] = 2"
            ),
            "freeze `T`",
        ),
        (
            {
                "lib.py": kernel(
                    "return g(n)", above="T = np.ones(3)\ndef g(i):\n    return T[i]", below=""
                ),
                "main.py": "from lib import T as table\ntable[0] = 2",
            },
            "freeze `T`",
        ),
        (kernel("lazy = (v for v in k)\nk[0] = 1\nreturn sum(lazy)"), "may take them later"),
        (kernel("return sorted(k, key=lambda v: (v % 2, 0))"), "order of ties"),
        (kernel("return list({v % 2 for v in k})"), "another order"),
        (kernel("return [w for w in {v % 2 for v in k}]"), "another order"),
        (kernel("for v in {-v for v in k}:\n    n = 2 * n + v\nreturn n"), "another order"),
        (kernel("return g()", above="def g():\n    return np.random.rand()"), "cannot seed"),
        (kernel("t = 0\nfor r in a:\n    last = t\n    t += r\nreturn last"), "still be a number"),
        (kernel("v = [x]\nprint(v, end='')"), "the list `v`"),
        (kernel("print(np.random.rand(), end='')"), "side effects"),
        (handler("x = a[0, 0] / x", "ZeroDivisionError"), "without raising"),
        (handler("x = 1 / x; assert n", "ZeroDivisionError"), "also catch AssertionError"),
        (handler("a[0, 0] = 1 / x", "ZeroDivisionError"), "raises no IndexError"),
        (
            kernel(
                "return g(x)",
                decorator='@njit("f8(f8, f8, f8, f8)")',
                below="alias = [f]\n@njit\ndef g(x):\n    return x",
            ),
            "needed before",
        ),
    ],
)
def test_declined(program, reason):
    assert_declined(program, reason)


@pytest.mark.parametrize(
    "program",
    [
        kernel("return scaled(x)", above=f"{SCALE}scaled = njit(scaled)"),
        kernel(
            "return scaled(x)",
            above=f"from numba.extending import overload\n{SCALE}overload(scaled)(lambda v: abs)",
        ),
        kernel(
            "return Stamp(x)",
            above="import time\nfrom numba.extending import overload\n"
            "class Stamp:\n    def __init__(self, v):\n        self.at = time.time()\n"
            "overload(Stamp)(lambda v: lambda v: v)",
        ),
        kernel("return scaled(x)", above=SCALE, below="import numba\nnumba.jit_module()"),
        kernel("t = 0\nt = t + a\nprint('n', n, f'{n}')\nreturn t"),
        kernel("return g(x)", below="@njit\ndef g(x):\n    return x"),
        handler("x = 1 / x", "Exception"),
    ],
)
def test_working_code_is_left_alone(program):
    assert rules(program) == []


def test_a_library_call_behind_a_helper_is_explained_and_left_to_the_interpreter():
    above = "import logging\nlog = logging.getLogger()\ndef note(v):\n    log.info(v)"
    program = kernel("note(x)", above=above)
    [finding] = check(program)
    assert "`note` calls `logging.Logger.info`" in finding.message
    assert "with objmode():\n        note(x)" in assert_fixed(program)["main.py"]


def test_a_generator_with_a_key_is_replaced():
    assert_fixed(kernel("return max((-v for v in k), key=abs)"))


def test_prefect_task_that_reaches_a_printing_kernel():
    below = "from prefect import task\n@task(log_prints={})\ndef fit():\n    f(1, 2, 3, 4)"
    [finding] = check(kernel("print(x)", below=below.format(True)))
    assert (finding.rule, finding.severity) == ("replaced-print", "warning")
    assert "`fit`" in finding.message
    assert rules(kernel("print(x)", below=below.format(False))) == []


def test_a_chain_of_helpers_is_compiled_by_one_fix():
    links = (f"def h{n}(v):\n    return h{n - 1}(v) + h0(v)\n" for n in range(1, 5))
    program = kernel("return h4(x)", above="def h0(v):\n    return v\n" + "".join(links))
    assert len(fix(program).applied) == 1
    assert assert_fixed(program)["main.py"].count("@njit") == 6
