"""How fast fixed programs run, beside plain Python and a reference rewrite, conversions included.

python benchmarks/rewrite_speed.py
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from releases import NUMBAFIX, download

import numbafix

TIMED = Path(__file__).parents[1] / "corpus" / "timed"
# The package's own base class only adds plotting, and without a handler it opens a log file.
EPIMODELS_SETUP = """
import logging, sys, types
sys.modules["epimodels"] = types.ModuleType("epimodels")
sys.modules["epimodels"].BaseModel = type("BaseModel", (), {"traces": {}})
logging.getLogger().addHandler(logging.NullHandler())
"""
EPIMODELS_WORK = """
def work():
    model = SIR()
    model([0.99, 0.01, 0.0], [0, 400], 1, {"beta": 0.6, "gamma": 0.1}, max_step=0.5)
    return model.traces["R"][-1]
"""
EPIMODELS_REFERENCE = """
@numba.njit
def _rates(y, beta, gamma, N):
    S, I, R = y
    return np.array([-beta * S * I / N, beta * S * I / N - gamma * I, gamma * I])

SIR._model = lambda self, t, y, p: _rates(y, p["beta"], p["gamma"], p["N"])
"""


def without_jit(source):
    return re.sub(r"(?m)^ *@(numba\.)?n?jit\n", "", source)


def corpus_programs():
    for folder in sorted(TIMED.iterdir()):
        source = (folder / "main.py").read_text()
        fixed = numbafix.fix_source(source).source
        yield folder.name, without_jit(source), fixed, (folder / "reference.py").read_text()


def epimodels():
    """Its SIR model, which the solver calls with a dict about 5,000 times."""
    models = download("epimodels==0.3.20", build=True) / "epimodels" / "continuous" / "models.py"
    source = EPIMODELS_SETUP + models.read_text() + EPIMODELS_WORK
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "main.py")
        script.write_text(source + "work()\n")
        fix = [*NUMBAFIX, "fix", "--run", "main.py"]
        subprocess.run(fix, cwd=folder, capture_output=True, check=False)
        fixed = script.read_text()
    plain = without_jit(source)
    return "epimodels", plain, fixed, plain + EPIMODELS_REFERENCE


def best_times(sources):
    works = []
    for source in sources:
        namespace = {"__name__": "timed"}
        exec(source, namespace)
        works.append(namespace["work"])
    results = [work() for work in works]
    if any(abs(result - results[0]) > 1e-9 * abs(results[0]) for result in results):
        sys.exit(f"the results differ: {results}")
    times = [[], [], []]
    for turn in range(15):
        for work, taken in zip(works, times, strict=True):
            if work is not works[0] or turn < 3:
                start = time.process_time()
                work()
                taken.append(time.process_time() - start)
    return map(min, times)


def main():
    print("| program | speed over plain Python | time over the reference |\n| --- | --- | --- |")
    for name, *sources in [*corpus_programs(), epimodels()]:
        plain, fixed, reference = best_times(sources)
        print(f"| `{name}` | {plain / fixed:.1f} | {fixed / reference:.2f} |", flush=True)


if __name__ == "__main__":
    main()
