import hashlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import contents, write

from numbafix.model import NumbafixError
from numbafix.workspace import atomic
from numbafix.workspace.journal import Journal

OLD = {"a.py": b"a = 1\n", "sub/b.py": b"b = 1\n", "c.py": b"c = 1\n"}
NEW = {path: data.replace(b"1", b"2") for path, data in OLD.items()}


@pytest.fixture
def journal():
    write(OLD)
    return Journal(Path.cwd())


def write_in_child(preparation, new=NEW):
    program = f"""
import os, resource, signal, sys
from pathlib import Path
from numbafix.workspace.journal import Journal
{preparation}
Journal(Path.cwd()).write({OLD!r}, {new!r})
"""
    return subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)


def test_undo_restores_what_was_written_once(journal):
    journal.write(OLD, NEW)
    assert contents() == NEW
    assert Path(".numbafix/.gitignore").read_text() == "*\n"
    assert sorted(Journal.find(Path.cwd() / "sub").undo().restored) == sorted(OLD)
    assert contents() == OLD
    assert Journal.find(Path.cwd()) is None


def test_undo_spares_a_later_edit_and_the_files_that_share_its_fix(journal):
    journal.write(OLD, NEW, together=[{"a.py", "c.py"}])
    write({"a.py": b"mine\n"})
    undone = journal.undo()
    assert (undone.restored, undone.edited, undone.held) == (["sub/b.py"], ["a.py"], ["c.py"])
    assert contents() == {"a.py": b"mine\n", "sub/b.py": OLD["sub/b.py"], "c.py": NEW["c.py"]}
    write({"a.py": NEW["a.py"]})
    journal.undo()
    assert contents() == OLD


def test_a_file_that_changed_meanwhile_stops_the_whole_write(journal):
    write({"c.py": b"mine\n"})
    with pytest.raises(NumbafixError, match=r"c\.py changed on disk"):
        journal.write(OLD, NEW)
    assert contents() == OLD | {"c.py": b"mine\n"}


def test_what_undo_could_not_restore_outlives_the_next_fix(journal):
    journal.write(OLD, NEW)
    write({"a.py": b"edited"})
    kept = journal.undo().kept
    journal.write({"a.py": b"edited"}, {"a.py": b"fixed again"})
    assert (kept / "a.py").read_bytes() == OLD["a.py"]


def test_a_second_writer_is_turned_away(journal):
    os.mkdir(".numbafix")
    with atomic.locked(Path(".numbafix/lock")), pytest.raises(NumbafixError, match="Another"):
        journal.write(OLD, NEW)
    assert contents() == OLD


@pytest.mark.parametrize("victim", list(OLD))
def test_after_a_kill_files_are_whole_and_only_undo_goes_on(journal, victim):
    done = write_in_child(f"""
def kill(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("/" + {victim!r}):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)""")
    assert done.returncode == -signal.SIGKILL
    assert all(contents()[path] in (OLD[path], NEW[path]) for path in OLD)
    with pytest.raises(NumbafixError, match="numbafix undo"):
        journal.write(contents(), NEW)
    journal.undo()
    assert contents() == OLD


def test_running_out_of_space_changes_nothing_and_keeps_the_earlier_journal(journal):
    write({"earlier.py": b"1"})
    journal.write({"earlier.py": b"1"}, {"earlier.py": b"2"})
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    done = write_in_child(limit, NEW | {"c.py": b"#" * 3000})
    assert "Cannot write c.py: File too large. No file was changed." in done.stderr
    assert contents() == OLD | {"earlier.py": b"2"}
    assert journal.undo().restored == ["earlier.py"]


def test_an_interrupt_between_two_files_takes_the_first_back(journal):
    write_in_child("""
def interrupt(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("/c.py"):
        raise KeyboardInterrupt
sys.addaudithook(interrupt)""")
    assert contents() == OLD
    journal.require_finished()


def test_permissions_and_hard_links_survive(journal):
    os.chmod("c.py", 0o750)
    os.link("a.py", "twin.txt")
    journal.write(OLD, NEW | {"a.py": b"a\n"})
    assert os.stat("c.py").st_mode & 0o777 == 0o750
    assert Path("twin.txt").read_bytes() == b"a\n"
    journal.undo()
    assert os.path.samefile("a.py", "twin.txt")
    assert Path("a.py").read_bytes() == OLD["a.py"]


def test_an_installers_cache_is_not_written_through_a_hard_link(journal):
    os.mkdir("a-1.0.dist-info")
    os.link("a.py", "cached.txt")
    journal.write(OLD, NEW)
    assert Path("cached.txt").read_bytes() == OLD["a.py"]


@pytest.mark.parametrize(
    ("index", "complaint"),
    [
        ("{", "damaged"),
        ('{"version": 3}', "another version"),
        ('{"version": 1, "groups": [{"../x.py": []}]}', "damaged"),
    ],
)
def test_a_journal_that_cannot_be_trusted_is_not_followed(journal, index, complaint):
    journal.write(OLD, NEW)
    write({".numbafix/undo/journal.json": index})
    with pytest.raises(NumbafixError, match=complaint):
        journal.undo()
    assert contents() == NEW


def test_a_journal_of_format_1_is_added_to_and_undone(journal):
    digest = hashlib.sha256(NEW["a.py"]).hexdigest()
    index = json.dumps({"version": 1, "groups": [{"a.py": [digest]}]})
    saved = {".numbafix/undo/journal.json": index, ".numbafix/undo/before/a.py": OLD["a.py"]}
    write({"a.py": NEW["a.py"], **saved})
    journal.expect({"tests/new.py": b"new"})
    write({"tests/new.py": b"new"})
    assert journal.undo().restored == ["a.py", "tests/new.py"]
    assert Path("a.py").read_bytes() == OLD["a.py"]
    assert not Path("tests").exists()
