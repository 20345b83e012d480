"""The long run of the generated programs: no harm, and how many are really rewritten.

python benchmarks/generated.py [--programs 2000] [--compiled 300] [--traps 100] [--seed 0]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from generated_programs import drawn, judge, programs
from generated_traps import KINDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--compiled", type=int, default=300, help="of those, to run under Numba")
    parser.add_argument("--traps", type=int, default=100, help="of each kind, all under Numba")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sets = [(kind, strategy, options.traps, options.traps) for kind, strategy in KINDS.items()]
    sets.append(("idioms", programs(), options.programs, options.compiled))
    harmed = 0
    for kind, strategy, count, compiled in (each for each in sets if each[2]):
        results: Counter[str] = Counter()
        for number, files in enumerate(drawn(strategy, count, options.seed)):
            try:
                results[judge(files, compiled=number * compiled % count < compiled)] += 1
            except (AssertionError, RuntimeError) as harm:
                print(f"===== {kind}, program {number}: {harm}", flush=True)
                results["harmed"] += 1
        harmed += results["harmed"]
        counts = (f"{k} {results[k]}" for k in ("fixed", "partly fixed", "declined", "harmed"))
        print(f"{kind}, {results.total()} distinct programs: {', '.join(counts)}", flush=True)
    return int(harmed > 0)


if __name__ == "__main__":
    sys.exit(main())
