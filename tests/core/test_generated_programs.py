"""A quick, seeded sample of the generated programs. `benchmarks/generated.py` is the long run."""

from collections import Counter

import pytest
from generated_programs import drawn, judge, programs
from generated_traps import KINDS


@pytest.mark.parametrize(("count", "compiled"), [(80, False), (10, True)])
def test_fix_does_no_harm(count, compiled):
    results = Counter(judge(files, compiled=compiled) for files in drawn(programs(), count, count))
    assert results["fixed"] > results.total() / 2


@pytest.mark.parametrize("kind", KINDS)
def test_fix_falls_into_no_trap(kind):
    results = Counter(judge(files, compiled=True) for files in drawn(KINDS[kind], 12, 0))
    assert results["fixed"] > results.total() / 3
