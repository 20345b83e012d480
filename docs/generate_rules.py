"""Writes docs/rules.md from the rules' own docstrings and examples.

python docs/generate_rules.py
"""

import difflib
from itertools import groupby
from pathlib import Path

from numbafix.rule import Example, Rule, all_rules

PAGE = Path(__file__).with_name("rules.md")
INTRODUCTION = """\
# Rules

`numbafix rule NAME` shows the same in a terminal. `--select` and `--ignore` take the name of a rule
or of a family. An **error** fails or computes wrongly on the target Numba, a **warning** works but
is deprecated or fragile, and a **hint** never affects the exit status.

`python docs/generate_rules.py` writes this page from the rules, and the tests run every example.
"""


def shown(example: Example) -> str:
    if example.after is None:
        return f"```python\n{example.before}```\n"
    old, new = example.before.splitlines(), example.after.splitlines()
    lines = list(difflib.unified_diff(old, new, lineterm="", n=len(old)))[3:]
    return "\n".join(["```diff", *(line.rstrip() for line in lines), "```\n"])


def section(rule: Rule) -> str:
    parts = [
        f"### {rule.name}\n",
        f"**{rule.severity}.** {rule.summary}\n",
        f"{rule.explanation}\n",
    ]
    return "\n".join([*parts, *map(shown, rule.examples)])


def page() -> str:
    rows = (
        f"| {r.family} | [{r.name}](#{r.name}) | {r.severity} | {r.summary} |" for r in all_rules()
    )
    header = "| family | rule | severity | finds |\n| --- | --- | --- | --- |"
    parts = [INTRODUCTION, "\n".join([header, *rows, ""])]
    for family, rules in groupby(all_rules(), key=lambda rule: rule.family):
        parts += [f"## {family}\n", *map(section, rules)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page())
