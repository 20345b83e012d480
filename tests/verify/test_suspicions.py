"""What the source gives away, although every example agrees."""

import pytest
from comparisons import compare, edited, program

from numbafix.verify.reading.changes import Changes
from numbafix.verify.reading.suspicions import suspicions

SOURCE = """
LIMITS = {"low": 1, "high": 100}
ROWS = [[1], [2, 3]]
CALLS = np.zeros(1)
def set_limit(high):
    LIMITS["high"] = high
def calls():
    return CALLS[0]
@njit
def total(x, floor=1e-9):
    CALLS[0] += 1
    result = 0.0
    for v in x:
        result += max(v, floor)
    return min(result, LIMITS["high"])
def mean(x):
    return total(x=x) / len(x)
def spread(x):
    return x - mean(x)
class Box:
    def size(self):
        return 1
class Crate(Box):
    def size(self, /):
        return 2
"""
SUSPECT = {
    "`LIMITS['high']` is 10, where the original's is 100": {": 100": ": 10"},
    "`ROWS[1][1]` is 4, where the original's is 3": {"[[1], [2, 3]]": "List([[1], [2, 4]])"},
    "the default of `floor` is 1e-08, where the original's is 1e-09": {"1e-9": "1e-8"},
    "it no longer writes to `CALLS`, which `calls` reads": {"    CALLS[0] += 1\n": ""},
    "it no longer reads `LIMITS`, which `set_limit` changes": {
        'LIMITS["high"])': "HIGH)",
        "@njit": 'HIGH = LIMITS["high"]\n@njit',
    },
    "it has lost its decorator, and all its loops run as plain Python": {
        "@njit\n": "@njit\ndef zero():\n    return 0.0\n",
        "result = 0.0": "result = zero()",
    },
    "`mean` is gone, and `spread` still uses it": {
        "def mean(x):\n    return total(x=x) / len(x)\n": ""
    },
    "`CALLS` is gone, and `calls` still uses it": {
        "CALLS = np.zeros(1)\n": "",
        "    CALLS[0] += 1\n": "",
    },
    "it is compiled with one value of `SCALE`, which `rescale` changes": {
        "def spread": "def rescale():\n    global SCALE\n    SCALE = 2\n@njit\ndef spread",
        "x - mean(x)": "x - SCALE",
    },
    "it calls `isnan`, which its new `fastmath` lets Numba leave out": {
        "@njit": "@njit(fastmath=True)",
        "max(v, floor)": "np.isnan(v)",
    },
    "the class `Crate` has other bases": {"Crate(Box)": "Crate"},
    "`Crate.size` is gone, and an inherited method takes its place": {
        "def size(self, /)": "def volume(self, /)"
    },
    "`total` is gone, and `mean` still uses it": {"def total": "def summed"},
    "the call at main.py:21 does not fit its new parameters": {
        "total(x,": "total(y,",
        "in x": "in y",
    },
}
INNOCENT = {
    "a padded table": {"[[1], [2, 3]]": "np.array([[1, 0], [2, 3]])"},
    "a float for an integer": {": 100": ": 100.0"},
    "a default of another kind": {"floor=1e-9": "floor=None"},
    "globals that are passed in": {
        "total(x,": "total(x, count, high,",
        "CALLS[0] +=": "count[0] +=",
        'LIMITS["high"])': "high)",
        "x=x)": 'x, CALLS, high=LIMITS["high"])',
    },
    "a wrapper over a kernel": {
        "@njit\ndef total(": "def total(x, floor=1e-9):\n    return _f(x, floor)\n@njit\ndef _f("
    },
}


def found(folder, edits):
    original = program(SOURCE)
    sides = ({"main.py": text.encode()} for text in (original, edited(original, edits)))
    changes = Changes(folder, *sides)
    return [why for change in changes.functions.values() for why in suspicions(changes, change)]


@pytest.mark.parametrize("reason", SUSPECT)
def test_is_suspect(tmp_path, reason):
    assert found(tmp_path, SUSPECT[reason]) == [reason]


@pytest.mark.parametrize("name", INNOCENT)
def test_is_left_to_the_examples(tmp_path, name):
    assert found(tmp_path, INNOCENT[name]) == []


def test_a_parameter_may_be_renamed_in_a_script_but_not_in_a_package(tmp_path):
    edits = {"spread(x)": "spread(y)", "x - mean(x)": "y - mean(y)"}
    assert found(tmp_path, edits) == []
    (tmp_path / "__init__.py").touch()
    assert found(tmp_path, edits) == ["it is public, and no longer takes the keyword `x`"]
    edits = {"spread(x)": "spread(x, y)"}
    assert found(tmp_path, edits) == ["it is public, and now needs the argument `y`"]
    assert found(tmp_path, {"spread(x)": "spread(x, y=0)"}) == []


@pytest.mark.parametrize(
    ("user", "edits", "reason"),
    [
        ("from main import spread", {"def spread": "def width"}, "`spread` is gone, and b.py:1"),
        ("import main as m\nm.ROWS", {"ROWS =": "TABLE ="}, "`ROWS` is gone, and b.py:2"),
        ("from main import *\nspread(1)", {"spread(x)": "spread(x, y)"}, "the call at b.py:2"),
        ("import main\nmain.total(1)", {"floor=1e-9": "floor", "x=x": "x, 0"}, "call at b.py:2"),
        ("import main\nmain.Box().size()", {"size(self)": "length(self)"}, "`Box.size` is gone"),
        ("import main\nmain.total(1, 2)", {"x, floor=1e-9": "floor=1e-9, x=0"}, "the old order"),
        ("import main\nmain.Box().size()", {"size(self)": "size(self, n)"}, "the call at b.py:2"),
    ],
)
def test_another_file_that_relies_on_what_changed(tmp_path, user, edits, reason):
    assert found(tmp_path, edits) == []
    (tmp_path / "b.py").write_text(user)
    [suspicion] = found(tmp_path, edits)
    assert reason in suspicion


def test_a_suspicion_withholds_the_verdict(tmp_path):
    body = """
    LIMIT = 100
    def spare():
        return 1
    def allowed(n):
        return n < LIMIT + spare()
    @njit
    def double(x):
        return x + x
    print(double(3))
    """
    edits = {"x + x": "2 * x", "= 100": "= 10", "def spare():\n    return 1\n": ""}
    report = compare(tmp_path, body, edits, max_examples=10)
    verdicts = {function.key.qualname: function.verdict for function in report.functions}
    assert verdicts == {"<module>": "unverified", "spare": "unverified", "double": "verified"}
