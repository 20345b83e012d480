"""A quick, seeded sample of the generated programs. `benchmarks/generated.py` is the long run."""

from collections import Counter

import pytest
from generated_programs import judge, programs
from hypothesis import HealthCheck, Phase, given, seed, settings


@pytest.mark.parametrize(("count", "compiled"), [(80, False), (10, True)])
def test_fix_does_no_harm(count, compiled):
    results = Counter()

    @seed(count)
    @settings(
        max_examples=count,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(programs())
    def trial(files):
        results[judge(files, compiled=compiled)] += 1

    trial()
    assert results["fixed"] > results.total() / 2
