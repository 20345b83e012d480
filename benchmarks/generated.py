"""The long run of the generated programs: no harm, and how many are really rewritten.

python benchmarks/generated.py [--programs 2000] [--compiled 300] [--seed 0]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from generated_programs import judge, programs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--compiled", type=int, default=300, help="fixed ones to run under Numba")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    drawn: dict[str, dict[str, str]] = {}

    @seed(options.seed)
    @settings(
        max_examples=options.programs * 3,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(programs())
    def draw(files: dict[str, str]) -> None:
        drawn[repr(files)] = files

    draw()
    # Hypothesis draws runs of similar programs: take every third, and spread the compiled ones.
    distinct = list(drawn.values())
    chosen = distinct[:: max(len(distinct) // options.programs, 1)][: options.programs]
    results: Counter[str] = Counter()
    compiled = 0
    for number, files in enumerate(chosen, 1):
        under_numba = compiled < options.compiled * min(1.1 * number / len(chosen), 1)
        try:
            result = judge(files, compiled=under_numba)
        except (AssertionError, RuntimeError) as harm:
            print(f"===== program {number}: {harm}", flush=True)
            result = "harmed"
        results[result] += 1
        compiled += under_numba and result == "fixed"
    counts = ", ".join(f"{k} {results[k]}" for k in ("fixed", "partly fixed", "declined", "harmed"))
    print(f"{results.total()} distinct programs: {counts}; {compiled} also run under Numba")
    return int(results["harmed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
