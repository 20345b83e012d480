import subprocess
import sys
from pathlib import Path

import pytest
from command_line import contents, numbafix, write
from comparisons import edited, program

from numbafix.verify.reading.changes import Changes

ORIGINAL = program("""
class Meter:
    def __init__(self, gain):
        self.gain = gain
        self.total = 0.0
    @njit
    def read(self, x):
        self.total += self.gain * x
@njit
def peak(rows, weights):
    best = 0.0
    for row in rows:
        best = max(best, row[0] * weights[0])
    return best
if __name__ == "__main__":
    print(peak([[1.0, 2.0], [3.0, 0.5]], np.linspace(1, 2, 300)), Meter(2.0).read(1.5))
""")
WITHOUT_NUMBAFIX = (
    "import sys, pytest; sys.modules['numbafix'] = None; "
    "sys.exit(pytest.main(['-q', '-p', 'no:cacheprovider', 'tests']))"
)
EMIT = ("--run", "main.py", "--max-examples", "10", "--emit-tests", "tests")
TESTS = Path("tests/test_equivalence_main.py")


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_tests():
    command = [sys.executable, "-B", "-c", WITHOUT_NUMBAFIX]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_emitted_tests_pass_on_the_rewrite_and_fail_once_it_is_wrong():
    write({"main.py": ORIGINAL})
    assert numbafix("fix", "--verify", *EMIT).status == 0
    written = {path.as_posix(): None for path in Path("tests").rglob("*") if path.is_file()}
    assert written.keys() == {str(TESTS), "tests/equivalence.py", "tests/original/main.py.orig"}
    assert "data.draw(arrays(float, " in TESTS.read_text()
    assert set(Changes(Path.cwd(), written, {}).new) == {"main.py"}  # for a later verification
    assert "2 passed" in run_tests()
    main = Path("main.py")
    main.write_text(edited(main.read_text(), {"total += gain * x": "total += gain * min(x, 2)"}))
    failing = run_tests()
    assert "1 failed, 1 passed" in failing
    assert "self.total" in failing


def test_an_original_that_no_longer_loads_leaves_its_results_and_undo_takes_all_away():
    body = "@njit\ndef half(a):\n    return a.astype(REAL) / 2\nprint(half(np.arange(3)))"
    write({"main.py": program(f"REAL = np.float_\n{body}")})
    before = contents(Path.cwd())
    assert numbafix("fix", "--verify", *EMIT).status == 0
    assert "load_original" not in TESTS.read_text()
    assert "1 passed" in run_tests()
    assert numbafix("undo").status == 0
    assert contents(Path.cwd()) == before
    assert not Path("tests").exists()


def test_a_refuted_rewrite_gets_the_failing_call_and_an_edited_test_is_never_lost():
    old = program("@njit\ndef size(x):\n    return abs(x)\nprint(size(1.5))")
    write({"old/main.py": old, "new/main.py": edited(old, {"abs(x)": "x"})})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("new")
        assert numbafix("verify", "--against", "../old", *EMIT).status == 1
        assert "1 failed" in run_tests()
        TESTS.write_text(mine := TESTS.read_text() + "# mine\n")
        assert "was edited" in numbafix("verify", "--against", "../old", *EMIT).err
        assert numbafix("undo").status == 1
        assert TESTS.read_text() == mine
