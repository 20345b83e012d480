import os
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import (
    ASSUMING,
    BROKEN,
    COMMAND,
    FIXED,
    LINKED,
    RULE,
    contents,
    git,
    notebook,
    numbafix,
    write,
)

import numbafix as library
from numbafix.rule import all_rules


def test_check_shows_the_place_the_line_and_the_remedy_and_writes_nothing():
    write({"a.py": BROKEN})
    done = numbafix("check")
    assert done.status == 1
    head, line, marks, remedy = done.out.splitlines()[:4]
    assert head.startswith(f"a.py:5:6: error[{RULE}] ")
    assert line[marks.index("^") :] == "njit"
    assert "@staticmethod" in remedy
    assert os.listdir() == ["a.py"]


def test_fix_writes_once_says_that_it_is_unverified_and_can_be_undone():
    write({"a.py": BROKEN})
    done = numbafix("fix")
    assert (done.status, Path("a.py").read_text()) == (0, FIXED)
    assert "not verified. Verify them: numbafix verify --against" in done.out.splitlines()[-1]
    assert numbafix("fix").out.startswith("Checked 1 file: no findings.\n")
    assert (numbafix("undo").status, Path("a.py").read_text()) == (0, BROKEN)
    assert numbafix("undo").status == 1


def test_fix_without_a_run_says_that_nothing_was_compiled_and_how_to_find_out():
    write({"a.py": BROKEN.replace("2 * x", "x.bit_length()")})
    done = numbafix("fix")
    assert "nothing left" not in done.out
    assert "Nothing was compiled" in done.out
    assert "numbafix check --run 'python a.py'\n" in done.out
    assert "such as .numbafix/undo/before" in numbafix("verify").err


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (LINKED, "'python main.py'"),
        ({"p/__init__.py": "", "p/a.py": BROKEN, "tests/test_a.py": ""}, "pytest"),
        ({"n.ipynb": notebook(BROKEN)}, "n.ipynb"),
        ({"a.py": BROKEN, "pyproject.toml": '[tool.numbafix]\nrun = "make"'}, "make"),
        ({"a.py": BROKEN, "b.py": BROKEN}, "'python your_script.py'"),
    ],
)
def test_the_suggested_run_is_the_projects_own(files, command):
    write(files)
    assert numbafix("check").out.endswith(f"numbafix check --run {command}\n")


@pytest.mark.parametrize("command", ["check", "fix", "verify", "rule", "undo"])
def test_help_has_an_example(command):
    assert f"Examples:\n    numbafix {command}" in numbafix(command, "--help").out


def test_a_fix_with_an_assumption_waits_for_unsafe_fixes_and_states_it():
    write({"a.py": ASSUMING})
    done = numbafix("fix")
    assert (done.status, Path("a.py").read_text()) == (1, ASSUMING)
    assert "Fix, with --verify or --unsafe-fixes:" in done.out
    done = numbafix("fix", "--unsafe-fixes")
    assert done.status == 0
    assert "Assumes that the block raises nothing but ValueError." in done.out


def test_fix_names_the_folder_that_undo_needs():
    write({"study/a.py": BROKEN})
    assert "numbafix undo study\n" in numbafix("fix", "study").out
    assert numbafix("undo", "study").status == 0


def test_undo_reports_a_later_edit():
    write({"a.py": BROKEN})
    numbafix("fix")
    write({"a.py": FIXED + "# mine\n"})
    done = numbafix("undo")
    assert done.status == 1
    assert "a.py: left alone" in done.out


def test_git_applies_the_diff_to_what_fix_writes():
    latin = f"# coding: latin-1\n{BROKEN}".replace("Scale", "\xc9chelle").encode("latin-1")
    files = {
        "my mod\xe8le.py": BROKEN.replace("\n", "\r\n"),
        'sub/"q".py': latin,
        "cr.py": BROKEN.replace("\n", "\r"),
        "short.py": BROKEN.partition("\n\n\nprint")[0],
    }
    write(files, "patched")
    write(files, "fixed")
    numbafix("fix", "fixed")
    before = contents("patched")
    done = numbafix("fix", "--diff", "patched")
    assert contents("patched") == before
    assert "Would fix 4 findings in 4 files" in done.err
    git("apply", input=done.raw)
    assert contents("patched") == contents("fixed") != before


@pytest.mark.parametrize("bad", [b"def broken(:\n", b"x = '\xe9'\n", b"x = " + b"[" * 500], ids=len)
def test_a_bad_file_is_a_finding_and_the_rest_is_still_fixed(bad):
    write({"a.py": BROKEN, "bad.py": bad})
    done = numbafix("fix")
    assert done.status == 1
    assert done.out.startswith("bad.py:1:")
    assert contents() == {"a.py": FIXED.encode(), "bad.py": bad}


def test_a_read_only_file_is_reported_and_left():
    write({"a.py": BROKEN, "b.py": BROKEN})
    os.chmod("b.py", 0o444)
    done = numbafix("fix")
    assert done.status == 1
    assert "b.py, which is read-only" in done.out
    assert contents() == {"a.py": FIXED.encode(), "b.py": BROKEN.encode()}


def test_a_file_outside_the_project_is_not_written_through_a_link():
    write({"outside.py": BROKEN, "project/setup.py": ""})
    os.symlink("../outside.py", "project/link.py")
    assert "outside the project" in numbafix("fix", "project").out
    assert Path("outside.py").read_text() == BROKEN


def test_a_notebook_is_fixed_across_cells_and_findings_name_the_cell():
    def book(text):
        head, _, rest = text.partition("\n\n\n")
        return notebook(
            f"%matplotlib inline\n{head}", *rest.replace("print", "%time ").split("\n\n\n")
        )

    write({"n.ipynb": book(BROKEN)})
    assert numbafix("check").out.startswith("n.ipynb:cell 3:2:6: error")
    assert numbafix("fix").status == 0
    assert Path("n.ipynb").read_text() == book(FIXED)


def test_checking_one_file_sees_its_callers():
    write(LINKED)
    [finding] = numbafix("check", "--output-format", "json").json["findings"]
    alone = numbafix("check", finding["path"], "--output-format", "json")
    assert alone.json["findings"] == [finding]


def test_a_fix_that_needs_an_excluded_file_is_withheld():
    write(LINKED)
    numbafix("fix", "--exclude", "main.py")
    assert Path("main.py").read_text() == LINKED["main.py"]


@pytest.mark.parametrize("path", ["./old", "old/a.py", "old\\a.py", "../src/old/", "{}/src/old"])
def test_exclude_takes_a_path_as_the_shell_completes_it(path, tmp_path, monkeypatch):
    write({"pyproject.toml": "", "src/old/a.py": BROKEN, "src/new/a.py": BROKEN})
    monkeypatch.chdir("src")
    numbafix("fix", "--exclude", path.format(tmp_path))
    assert contents() == {"old/a.py": BROKEN.encode(), "new/a.py": FIXED.encode()}


@pytest.mark.parametrize(
    ("settings", "flags", "status"),
    [
        (f'ignore = ["{RULE}"]', [], 0),
        (f'ignore = ["{RULE}"]', ["--select", RULE], 1),
        ('select = ["lists"]', [], 0),
        ('select = ["lists"]', ["--select", "dicts,methods"], 1),
        ('exclude = ["a.*"]', ["a.py"], 0),
        ('exclude = ["./a.py"]', [], 0),
        ("", ["--ignore", "methods"], 0),
        ('run = "false"', ["--ignore", "methods"], 0),
    ],
)
def test_settings_and_flags_choose_the_rules_and_files(settings, flags, status):
    write({"a.py": BROKEN, "pyproject.toml": f"[tool.numbafix]\n{settings}"})
    assert numbafix("check", *flags).status == status


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["check", "missing.py"], "missing.py: no such file"),
        (["check", "--select", "methds"], "Did you mean 'methods'"),
        (["check", "--target-numba", "new"], "such as 0.60"),
        (["check", "--python", "nowhere/python"], "neither a Python interpreter"),
        (["check", "--run", "python 'x"], "no closing quotation"),
        (["check", "--run", "jupyter execute n.ipynb"], "name the notebook itself"),
        (["check", "--report", "a.py"], "Markdown file"),
        (["fix", "--allow-unverified"], "needs --verify"),
        (["fix", "--emit-tests", "out"], "needs --verify"),
        (["fix", "--dry-run"], "`numbafix fix --diff`"),
        (["check", "--fix"], "`numbafix fix`"),
        (["a.py"], "`numbafix check a.py`"),
        (["check", "--run", "python", "a.py"], "quote the whole command"),
        (["check", "--run-timeout", "nan"], "more than 0 seconds"),
        (["verify"], "Name the original with --against"),
        (["rule", "jit-above-static"], f"Did you mean '{RULE}'"),
    ],
)
def test_a_usage_error_exits_with_2_and_says_what_to_do(arguments, complaint):
    write({"a.py": BROKEN})
    done = numbafix(*arguments)
    assert (done.status, done.out) == (2, "")
    assert complaint in done.err
    assert contents() == {"a.py": BROKEN.encode()}


@pytest.mark.parametrize(
    ("answers", "fixed"), [("y\nn\ny\n", "ac"), ("n\na\n", "bc"), ("y\nq\n", "a"), ("y\n", "")]
)
def test_interactive_takes_only_the_accepted_fixes(answers, fixed):
    write({f"{name}.py": BROKEN for name in "abc"})
    done = numbafix("fix", "--interactive", stdin=answers)
    assert "+    @staticmethod" in done.err
    assert "".join(name for name in "abc" if Path(f"{name}.py").read_text() == FIXED) == fixed


def test_standard_input_stands_for_the_named_file():
    write({"a.py": "x = 1\n"})
    assert numbafix("check", "--stdin-filename", "a.py", stdin=BROKEN).out.startswith("a.py:5:6")
    crlf = BROKEN.replace("\n", "\r\n").encode()
    done = numbafix("fix", "-", "--stdin-filename", "new/b.py", stdin=crlf)
    assert (done.status, done.raw) == (0, FIXED.replace("\n", "\r\n").encode())
    assert numbafix("fix", "-", stdin=b"\xff").raw == b"\xff"
    assert contents() == {"a.py": b"x = 1\n"}


def test_rule_lists_and_explains_every_rule():
    listing = numbafix("rule").out
    for rule in all_rules():
        assert f"  {rule.name} " in listing
        assert rule.summary in numbafix("rule", rule.name).out
    assert "--exclude" in numbafix("rule", "unreadable-file").out
    assert "Before:" in numbafix("rule", RULE).out


def test_no_file_in_the_working_folder_is_imported():
    names = ["click", "numba", "numpy", "libcst", "dataclasses", "tomllib", "difflib", "typing"]
    write({f"{name}.py": "open('ran', 'w')\n" for name in names} | {"a.py": BROKEN})
    subprocess.run([*COMMAND, "fix"], check=True, capture_output=True)
    assert Path("a.py").read_text() == FIXED
    assert not Path("ran").exists()


def test_checking_a_clean_tree_imports_no_heavy_library():
    write({"a.py": FIXED})
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check"]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"libcst", "numba", "numpy", "hypothesis", "pygls", "rich"}


def test_the_shell_completes_rule_names():
    request = {"_NUMBAFIX_COMPLETE": "bash_complete", "COMP_CWORD": "2"}
    request["COMP_WORDS"] = "numbafix rule jit-above-s"
    done = subprocess.run(COMMAND, env=os.environ | request, capture_output=True, text=True)
    assert done.stdout.split() == [f"plain,{RULE}"]


def test_the_python_interface_works_on_strings_and_paths():
    assert [finding.rule for finding in library.check_source(BROKEN)] == [RULE]
    assert library.check_source(BROKEN, ignore="methods") == []
    assert library.fix_source(BROKEN.replace("\n", "\r\n")).source == FIXED.replace("\n", "\r\n")
    write({"a.py": BROKEN})
    assert library.fix_paths("a.py").files == {Path("a.py").resolve(): FIXED.encode()}
    assert len(library.check_paths()) == 1
    library.fix_paths(write=True)
    assert library.check_paths() == []
    with pytest.raises(library.NumbafixError):
        library.check_paths("missing")
