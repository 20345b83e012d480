import pytest
from kernels import assert_fixed, needs_compiler

from numbafix.rule import all_rules

EXAMPLES = [
    pytest.param(example, id=f"{rule.name}-{number}")
    for rule in all_rules()
    if rule.family == "cuda"
    for number, example in enumerate(rule.examples)
]


@needs_compiler
@pytest.mark.parametrize("example", EXAMPLES)
def test_the_compiler_refuses_before_and_takes_after(example):
    outcome = assert_fixed(example.before, expected=example.prints)
    assert outcome.texts["main.py"] == example.after
