"""Faults that the program's own run does not show are found all the same."""

import contextlib
import io

import pytest
from comparisons import compare, edited, program, verdict_of

pytestmark = pytest.mark.usefixtures("no_shrinking")

TOTAL = """
@njit
def total(values, start=0):
    result = start
    for i in range(len(values)):
        result += values[i]
    return result
print(total(np.array([3, 1, 2])))
"""
CLIP = """
@njit
def clip(values, limit):
    for i in range(len(values)):
        if values[i] > limit:
            values[i] = limit
    return len(values)
values = [1.0, 2.5]
print(clip(values, 9.0))
print(values)
"""
SMOOTH = """
@njit
def smooth(x):
    out = np.zeros(len(x))
    for i in range(1, len(x)):
        out[i] = x[i] - x[i - 1]
    return out
print(smooth(np.array([1.0, 2.0, 4.0]))[1:])
"""
COUNTER = """
class Counter:
    def __init__(self):
        self.seen, self.step = 0, 1
    @njit
    def add(self, n):
        self.seen += n * self.step
        return n
print(Counter().add(2))
"""
EXTRACTED = {
    "class Counter": "@njit\ndef _add(seen, n, step):\n    return seen + n * step\nclass Counter",
    "    @njit\n": "",
}
GUARD = """
@njit
def root(x):
    if x < 0:
        raise ValueError("negative")
    if x > 100:
        print("large")
    return abs(x) ** 0.5
print(root(4.0))
"""
CASES = {
    "negative values": (TOTAL, {"+= values[i]": "+= abs(values[i])"}),
    "long inputs": (TOTAL, {"range(len(values))": "range(min(len(values), 32))"}),
    "inputs past a new capacity": (
        TOTAL,
        {"@njit": "MOST = 4096\n@njit", "range(len(values))": "range(min(len(values), MOST))"},
    ),
    "empty inputs": (TOTAL, {"result = start": "result = start + 0 * values[0]"}),
    "a default that is ignored": (TOTAL, {"result = start": "result = 0"}),
    "narrow integers": (TOTAL, {"+= values[i]": "+= np.int32(values[i])"}),
    "floats for integers": (
        TOTAL.replace("print(total", "assert (total"),
        {"= start\n": "= start + 0.0\n"},
    ),
    "a narrow conversion": (
        CLIP.replace("print(values)", ""),
        {"clip(values, 9": "clip(np.array(values, np.float32), 9"},
    ),
    "a conversion that alters values": (
        CLIP.replace("print(values)", ""),
        {"clip(values, 9": "clip(np.abs(np.array(values)), 9"},
    ),
    "a write that no longer reaches the caller": (
        CLIP,
        {"clip(values, 9": "clip(np.array(values), 9"},
    ),
    "a copy in place of the argument that was edited": (
        "@njit\ndef bump(x):\n    x += 1\n    return x\nprint(bump(np.ones(2)))",
        {"return x": "return x.copy()"},
    ),
    "digits lost near zero": (
        "@njit\ndef grow(x):\n    return np.expm1(x)\nprint(grow(np.array([1.0, 2.0])))",
        {"np.expm1(x)": "np.exp(x) - 1"},
    ),
    "an attribute that is rebound, not edited in place": (
        COUNTER.replace("= 0, 1", "= np.zeros(2), 1"),
        EXTRACTED | {"self.seen += n * self.step": "self.seen = _add(self.seen, n, self.step)"},
    ),
    "unset memory": (SMOOTH, {"np.zeros": "np.empty"}),
    "a buffer that calls share": (
        SMOOTH,
        {
            "@njit\ndef smooth(x):\n    out = np.zeros(len(x))": "BUFFER = np.zeros(1000)\n"
            "def smooth(x):\n    return _smooth(x, BUFFER[:len(x)])\n@njit\ndef _smooth(x, out):"
        },
    ),
    "an attribute that is not written back": (
        COUNTER,
        EXTRACTED | {"self.seen += n * self.step": "_add(self.seen, n, self.step)"},
    ),
    "an attribute taken for a constant": (
        COUNTER,
        EXTRACTED | {"self.seen += n * self.step": "self.seen = _add(self.seen, n, 1)"},
    ),
    "a class attribute taken for a constant": (
        COUNTER.replace("self.seen, self.step = 0, 1", "self.seen = 0\n    step = 1"),
        EXTRACTED | {"self.seen += n * self.step": "self.seen = _add(self.seen, n, Counter.step)"},
    ),
    "a cache that goes stale": (
        COUNTER,
        EXTRACTED
        | {
            "self.seen += n * self.step": "step = vars(self).setdefault('_step', self.step)\n"
            "        self.seen = _add(self.seen, n, step)"
        },
    ),
    "an empty row": (
        "@njit\ndef longest(rows):\n    return max([len(row) for row in rows])\n"
        "rows = [[1], [2, 3]]\nprint(longest(rows))",
        {"(longest(rows)": "(longest(List([np.array(row) for row in rows]))"},
    ),
    "a lost exception": (GUARD, {'raise ValueError("negative")': "x = 0.0"}),
    "a boundary": (GUARD, {"x > 100": "x >= 100"}),
    "a boundary at a computed value": (
        "@njit\ndef over(x, limit):\n    return int(np.exp(x / 3 + 0.1) > limit)\n"
        "print(over(1.0, 5.0))",
        {"> limit": ">= limit"},
    ),
    "a lost warning": (
        "import warnings" + GUARD.replace('print("large")', "warnings.warn('big', RuntimeWarning)"),
        {"warnings.warn('big', RuntimeWarning)": "pass"},
    ),
    "a default text that is no longer heeded": (
        "@njit\ndef f(x, sign='plus'):\n    return -x if sign == 'minus' else x\nprint(f(2))",
        {"-x if sign == 'minus' else x": "x"},
    ),
    "other printed text": (GUARD, {'"large"': '"big"'}),
    "a slice with its bounds exchanged": (
        "@njit\ndef part(x, k):\n    return x[k:].sum()\nprint(part(np.ones(4), 2))",
        {"x[k:]": "x[:k]"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_is_refuted_although_the_run_agrees(tmp_path, name):
    report = compare(tmp_path, *CASES[name], max_examples=100)
    assert (report.verdict, report.exit_status) == ("refuted", 1), report
    assert report.command.verdict == "verified"


def test_the_whole_command_can_refute(tmp_path):
    report = compare(
        tmp_path, TOTAL, {"print(total(": "print(1 + total(", "= start\n": "= +start\n"}
    )
    assert verdict_of(report, "total").verdict == "verified"
    assert report.verdict == "refuted"
    assert "prints '7' with the rewrite, where the original prints '6'" in report.reason


def test_a_counterexample_is_small_can_be_pasted_and_is_repeated_by_its_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("numbafix.verify.examining.search.SHRINKING_SECONDS", 60)
    edits = CASES["negative values"][1]
    first, second = (verdict_of(compare(tmp_path, TOTAL, edits, seed=7), "total") for _ in "12")
    assert first.counterexample == second.counterexample
    *setup, call, _, original, rewrite = first.counterexample.splitlines()
    for source, expected in ((program(TOTAL), original), (edited(program(TOTAL), edits), rewrite)):
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join([source.replace("@njit", ""), *setup]), names)
        assert str(eval(call, names)) == expected.split()[-1]
    assert len(names["values"]) <= 2


def test_the_tolerance_follows_the_original_and_can_be_set(tmp_path):
    edits = {"x[i] - x[i - 1]": "(x[i] - x[i - 1]) * (1 + 1e-7)"}
    assert compare(tmp_path, SMOOTH, edits).verdict == "refuted"
    assert compare(tmp_path, SMOOTH, edits, rtol=1e-6, max_examples=15).verdict == "verified"
    single = SMOOTH.replace("4.0])", "4.0], np.float32)")
    assert compare(tmp_path, single, edits, max_examples=15).verdict == "verified"
