"""Every rule's own examples, before the real compiler."""

import pytest
from programs import check, fix, run

from numbafix.rule import all_rules

# These have tests of their own: they need a device, or what only a run shows.
NOT_STATIC = ("cuda", "compiler")
EXAMPLES = [
    pytest.param(rule, example, id=f"{rule.name}-{number}")
    for rule in all_rules()
    for number, example in enumerate(rule.examples)
    if rule.family != "compiler"
]


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_rule_is_documented(rule):
    assert rule.summary.endswith(".")
    assert rule.explanation
    assert rule.examples


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_example_is_reported_and_rewritten(rule, example):
    assert rule.name in {finding.rule for finding in check(example.before)}
    if example.after:
        outcome = fix(example.before, unsafe_fixes=True)
        assert outcome.texts["main.py"] == example.after
        assert rule.name not in {finding.rule for finding in outcome.remaining}


@pytest.mark.parametrize(
    ("rule", "example"), [case for case in EXAMPLES if case.values[0].family not in NOT_STATIC]
)
def test_numba_mishandles_before_and_compiles_after(rule, example):
    plain = run(example.before, compiled=False)
    expected = example.prints or plain.output
    assert expected
    assert example.prints or not plain.error
    fault = run(example.before, compiled=True).fault(expected)
    assert bool(fault) != bool(example.works_today), fault
    if example.after:
        assert not run(example.after, compiled=True).fault(expected)
