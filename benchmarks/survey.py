"""Runs `check` and `fix` over PyPI releases that use Numba, and prints a table of the outcome.

    python benchmarks/survey.py [PATTERN] [--keep FOLDER]

With `--keep`, each release's findings and diff are saved there, to be read. Exits with 1 if
numbafix crashed, left a file that does not parse, or changed anything in a second `fix`.
"""

import argparse
import ast
import json
import re
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from releases import NUMBAFIX, copy_sources, count_lines, download, measure, print_table

RELEASES = Path(__file__).with_name("survey.txt")


def parses(file):
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(ast.parse(file.read_bytes()))
    except SyntaxError:
        return False


def survey(requirement, keep, faults):
    with tempfile.TemporaryDirectory() as scratch:
        files = copy_sources([download(requirement)], Path(scratch))
        before = {file: file.read_bytes() for file in files}
        report = ["--report", str(keep / f"{requirement}.md")] if keep else []
        checked = measure([*NUMBAFIX, "check", "--output-format", "json"], scratch)
        fixed = measure([*NUMBAFIX, "fix", "--output-format", "json", *report], scratch)
        changed = [file for file in files if file.read_bytes() != before[file]]
        if crashed := [cost for cost in (checked, fixed) if cost.status not in (0, 1)]:
            faults.append(f"{requirement}: {crashed[0].errors.strip()}")
            return [requirement, "crashed"]
        if changed and measure([*NUMBAFIX, "fix", "--diff"], scratch).output:
            faults.append(f"{requirement}: a second fix changes it again")
        faults += [f"{requirement}: {file} is broken" for file in changed if not parses(file)]
        lines = count_lines(files)
    if keep:
        (keep / f"{requirement}.json").write_text(checked.output)
    found = Counter(finding["severity"] for finding in json.loads(checked.output)["findings"])
    outcome = json.loads(fixed.output)
    left = sum(finding["severity"] != "hint" for finding in outcome["findings"])
    counts = [found["error"], found["warning"], found["hint"], len(outcome["fixed"]), left]
    return [requirement.replace("==", " "), f"{lines:,}", *counts, f"{checked.seconds:.1f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--keep", type=lambda name: Path(name).resolve())
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    listed = [line for line in RELEASES.read_text().splitlines() if line[:1].isalnum()]
    chosen = [name for name in listed if re.search(arguments.pattern, name)]
    faults = []
    headings = ["release", "lines", "errors", "warnings", "hints", "fixed", "left", "check, CPU s"]
    print_table(headings, (survey(name, arguments.keep, faults) for name in chosen))
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
