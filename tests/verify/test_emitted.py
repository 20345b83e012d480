import subprocess
import sys

from comparisons import compare, edited

from numbafix.verify.reading.changes import Changes

BODY = """
READS = 0
class Meter:
    def __init__(self, gain):
        self.gain = gain
    @njit
    def read(self, x):
        global READS
        READS += 1
        return self.gain * x
@njit
def peak(rows, weights):
    best = 0.0
    for row in rows:
        best = max(best, row[0] * weights[0])
    return best
if __name__ == "__main__":
    print(peak([[1.0, 2.0], [3.0, 0.5]], np.linspace(1, 2, 300)), Meter(2.0).read(1.5))
"""
EDITS = {
    "class Meter": "@njit\ndef _read(gain, x):\n    return gain * x\nclass Meter",
    "    @njit\n": "",
    "self.gain * x": "_read(self.gain, x)",
    "peak([[1.0, 2.0], [3.0, 0.5]]": "peak(np.array([[1.0, 2.0], [3.0, 0.5]])",
}
WITHOUT_NUMBAFIX = (
    "import sys, pytest; sys.modules['numbafix'] = None; "
    "sys.exit(pytest.main(['-q', '-p', 'no:cacheprovider', 'tests', *sys.argv[1:]]))"
)


def run_tests(folder, *options):
    command = [sys.executable, "-c", WITHOUT_NUMBAFIX, *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_emitted_tests_pass_on_the_rewrite_and_fail_once_it_is_wrong(tmp_path):
    [file] = compare(tmp_path, BODY, EDITS, max_examples=10).emit_tests(tmp_path / "tests")
    assert '"self": instance(Meter, gain=2.0)' in file.read_text().replace("'", '"')
    written = {str(path.relative_to(tmp_path)): None for path in file.parent.rglob("*.py")}
    assert set(Changes(tmp_path, written, {}).new) == {"main.py"}  # for a later verification
    quick = "max_examples=25, phases=['generate']"
    file.write_text(edited(file.read_text(), {"max_examples=100": quick}))
    passing = run_tests(tmp_path)
    assert "4 passed" in passing.stdout, passing.stdout
    main = tmp_path / "main.py"
    main.write_text(edited(main.read_text(), {"READS += 1": "READS += x > 0"}))
    failing = run_tests(tmp_path, "-k", "meter")
    assert "1 failed, 1 passed" in failing.stdout, failing.stdout
    assert "the global READS" in failing.stdout
    assert "Meter.read(self=self, x=x)" in failing.stdout
