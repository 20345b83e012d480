"""Runs `check` and `fix` over PyPI releases that use Numba, and prints a table of the outcome.

    python benchmarks/survey.py [PATTERN] [--keep FOLDER] [--tests]

With `--keep`, each release's findings and diff are saved there, to be read. With `--tests`, the
tests that a release ships for the changed modules run before and after; install what they import.
Exits with 1 if numbafix crashed, broke a file or a test, or changed anything in a second `fix`.
"""

import argparse
import ast
import json
import re
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from releases import NUMBAFIX, count_lines, download, measure, print_table

RELEASES = Path(__file__).with_name("survey.txt")


def parses(file):
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(ast.parse(file.read_bytes()))
    except SyntaxError:
        return False


def tests_for(changed, root):
    """The test files that are named after a changed module or its folder, or are changed."""
    words = {name.strip("_") for file in changed for name in (file.stem, file.parent.name)}
    words -= {"tests", "utils", "init"}
    tests = sorted(root.rglob("test_*.py"))
    named = (t for t in tests if t in changed or t.stem.removeprefix("test_") in words)
    return [str(test.relative_to(root)) for test in named]


def passing(tests, root):
    options = ["-q", "-rp", "--tb=no", "--continue-on-collection-errors", "-p", "no:cacheprovider"]
    output = measure([sys.executable, "-m", "pytest", *options, *tests], root).output
    return set(re.findall(r"(?m)^PASSED (.*)", output))


def compare_tests(requirement, fixed_root, changed, faults):
    if not (tests := tests_for(changed, fixed_root)):
        return "none found" if changed else ""
    with tempfile.TemporaryDirectory() as original:
        shutil.copytree(download(requirement), original, dirs_exist_ok=True)
        before, after = passing(tests, original), passing(tests, fixed_root)
    faults += [f"{requirement}: {test} no longer passes" for test in sorted(before - after)]
    return f"{len(before)}, then {len(after)}"


def survey(requirement, keep, tests, faults):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(download(requirement), scratch, dirs_exist_ok=True)
        files = sorted(Path(scratch).rglob("*.py"))
        lines = count_lines(files)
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
        passed = [compare_tests(requirement, Path(scratch), changed, faults)] if tests else []
    if keep:
        (keep / f"{requirement}.json").write_text(checked.output)
    found = Counter(finding["severity"] for finding in json.loads(checked.output)["findings"])
    outcome = json.loads(fixed.output)
    left = sum(finding["severity"] != "hint" for finding in outcome["findings"])
    counts = [found["error"], found["warning"], found["hint"], len(outcome["fixed"]), left]
    return [
        requirement.replace("==", " "),
        f"{lines:,}",
        *counts,
        f"{checked.seconds:.1f}",
        *passed,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--keep", type=lambda name: Path(name).resolve())
    parser.add_argument("--tests", action="store_true")
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    listed = [line for line in RELEASES.read_text().splitlines() if line[:1].isalnum()]
    chosen = [name for name in listed if re.search(arguments.pattern, name)]
    faults = []
    headings = ["release", "lines", "errors", "warnings", "hints", "fixed", "left", "check, CPU s"]
    headings += ["tests that pass"] if arguments.tests else []
    print_table(headings, (survey(n, arguments.keep, arguments.tests, faults) for n in chosen))
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
