import os
from pathlib import Path

import pytest
from command_line import commit_all, git, write

from numbafix.migration.job import Job
from numbafix.model import NumbafixError
from numbafix.workspace.originals import read_originals


def originals(path, against):
    job = Job.open([path])
    return read_originals(job.project, job.paths, against)


@pytest.mark.parametrize("twin", ["old", "old/lib"])
def test_a_folder_may_be_the_twin_of_the_root_or_of_the_named_path(twin):
    write({"old/lib/a.py": "1", "old/lib/gone.py": "2"})
    write({"new/setup.py": "", "new/lib/a.py": "3", "new/lib/added.py": "4"})
    found = {p: data for p, data in originals("new/lib", twin).items() if p.startswith("lib/")}
    assert found == {"lib/a.py": b"1", "lib/gone.py": b"2"}


def test_an_unrelated_folder_is_refused():
    write({"old/x.py": "", "new/a.py": ""})
    with pytest.raises(NumbafixError, match="no source file in common"):
        originals("new", "old")


def test_a_revision_gives_its_sources_and_a_submodule_counts_as_unchanged(monkeypatch):
    write({"a b.py": "1\r\n", "empty.py": "", "data.txt": "", "module/m.py": "2"})
    with monkeypatch.context() as inner:
        inner.chdir("module")
        commit_all()
    commit_all()
    git("tag", "v1")
    os.remove("empty.py")
    Path("a b.py").write_text("3")
    assert originals(".", "v1") == {"a b.py": b"1\r\n", "empty.py": b"", "module/m.py": b"2"}
