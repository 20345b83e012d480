"""What cannot be shown is unverified, and what goes wrong in the user's code is a verdict."""

import os
import subprocess

import pytest
from comparisons import compare, verdict_of

from numbafix.model import NumbafixError

pytestmark = pytest.mark.usefixtures("no_shrinking")

DOUBLE = """
@njit
def double(x):
    y = x + x
    return y
print(double(3))
"""
SECRET = """
@njit
def unlock(code):
    if code * 7 == 864197523:
        return 1 + 1
    return 0
print(unlock(5))
"""
HASH = """
@njit
def mix(seed):
    return seed * seed * seed % 1000
print(mix(5))
"""


def test_a_changed_line_that_no_example_reaches_until_a_strategy_leads_there(tmp_path):
    report = compare(tmp_path, SECRET, {"1 + 1": "2"}, max_examples=20)
    assert report.exit_status == 3
    assert verdict_of(report, "unlock").reason == "no example reached the changed line 9"
    strategies = tmp_path / "strategies.py"
    strategies.write_text(
        "from hypothesis import strategies as st\n"
        "codes = st.integers(123456780, 123456790)\n"
        "STRATEGIES = {'unlock': st.fixed_dictionaries({'code': codes})}"
    )
    assert compare(tmp_path, SECRET, {"1 + 1": "2"}, strategies=strategies).verdict == "verified"
    assert compare(tmp_path, SECRET, {"1 + 1": "3"}, strategies=strategies).verdict == "refuted"


def test_a_bad_file_of_strategies_is_named(tmp_path):
    (tmp_path / "strategies.py").write_text("STRATEGIES = {'unlock': 3}")
    with pytest.raises(NumbafixError, match=r"strategies\.py.*not a Hypothesis strategy"):
        compare(tmp_path, SECRET, {"1 + 1": "2"}, strategies=tmp_path / "strategies.py")


@pytest.mark.parametrize(
    ("body", "edits", "reason"),
    [
        (
            SECRET,
            {"    if code * 7 == 864197523:\n        return 1 + 1\n": ""},
            "original's line 9",
        ),
        (DOUBLE, {"@njit\n": ""}, "no compiled code runs"),
        (DOUBLE, {"@njit\n": "@numba.jit(forceobj=True)\n"}, "runs in object mode"),
        (DOUBLE.replace("print(double(3))", ""), {"x + x": "2 * x"}, "no run called it"),
        (DOUBLE.replace("x + x", "x // 0"), {"x // 0": "x % 0"}, "the original gave no result"),
        (
            DOUBLE + "def main():\n    print(1)\nmain()",
            {"print(1)": "print(0 + 1)"},
            "one run shows too little",
        ),
    ],
)
def test_agreement_is_not_enough(tmp_path, body, edits, reason):
    report = compare(tmp_path, body, edits, max_examples=10)
    assert report.verdict == "unverified"
    assert reason in report.functions[0].reason


def test_overflow_is_shown_and_not_blamed_on_the_rewrite(tmp_path):
    edits = {"seed * seed * seed": "seed**2 * seed"}
    report = compare(tmp_path, HASH, edits, max_examples=100)
    assert report.verdict == "verified"
    assert any("overflows 64 bits" in note for note in verdict_of(report, "mix").notes)
    report = compare(tmp_path, HASH.replace("mix(5)", "mix(2**40 + 1)"), edits, max_examples=10)
    assert report.verdict == "unverified"
    assert "overflows 64 bits" in verdict_of(report, "mix").reason


def test_another_order_of_summing_is_no_difference(tmp_path):
    body = """
    @njit(parallel=False)
    def spread(x):
        total = 0.0
        for v in x:
            total += v
        return (x - total / len(x)) * 3.0, total > 0.3
    print(spread(np.array([0.1, 0.7, 0.3, 0.9])))
    """
    assert compare(tmp_path, body, {"in x:": "in x[::-1]:"}, max_examples=100).verdict == "verified"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("while x < 0:\n        x = x * 1", "did not finish"),
        ("if x < 0:\n        x += np.ones(2**31)[x] > 5", "MemoryError"),
        ("if x < 0:\n        x += np.arange(3).flat[x << 44]", "crashed with SIGSEGV"),
    ],
)
def test_a_hang_a_crash_or_runaway_memory_is_a_verdict(tmp_path, fault, reason):
    report = compare(tmp_path, DOUBLE, {"y = x + x": f"{fault}\n    y = x + x"})
    assert reason in verdict_of(report, "double").reason
    assert report.verdict == "refuted"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["main.py"]


def test_no_time_is_no_verdict(tmp_path):
    report = compare(tmp_path, DOUBLE, {"x + x": "2 * x"}, timeout=0)
    assert "the time ran out" in verdict_of(report, "double").reason


@pytest.mark.skipif("NUMBAFIX_OLDER_PYTHON" not in os.environ, reason="needs a second environment")
def test_another_interpreter_needs_only_numpy_and_numba(tmp_path):
    python = os.environ["NUMBAFIX_OLDER_PYTHON"]
    assert subprocess.run(
        [python, "-c", "import numbafix"], cwd=tmp_path, capture_output=True
    ).returncode
    body = DOUBLE.replace("(3)", "(np.arange(3.0))")
    assert (
        compare(tmp_path, body, {"x + x": "2 * x"}, python=python, max_examples=10).verdict
        == "verified"
    )
