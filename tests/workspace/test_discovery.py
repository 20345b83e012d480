import os
from pathlib import Path

import pytest
from command_line import write

from numbafix.workspace.discovery import find_root
from numbafix.workspace.project import ProjectFiles, existing


def load(*paths, exclude=()):
    places = existing(paths)
    return ProjectFiles.load(find_root(places), places, exclude)


def touch(*names):
    write(dict.fromkeys(names, ""))


@pytest.mark.parametrize(
    ("files", "path", "root"),
    [
        (["pyproject.toml", "src/p/__init__.py", "src/p/a.py"], "src/p/a.py", "."),
        ([".git/HEAD", "sub/setup.py", "sub/a.py"], "sub/a.py", "sub"),
        (["loose/a.py"], "loose/a.py", "loose"),
        (["x/p/__init__.py", "x/p/q/__init__.py", "x/p/q/setup.py"], "x/p/q", "x"),
        ([".git/HEAD", "v/site-packages/p/__init__.py"], "v/site-packages/p", "v/site-packages"),
    ],
)
def test_the_root_is_the_nearest_project_or_the_folder_that_imports_start_from(files, path, root):
    touch(*files)
    assert load(path).root == Path(root).resolve()


def test_a_repository_of_dotfiles_does_not_make_the_home_folder_a_project(monkeypatch):
    touch(".git/HEAD", "study/a.py")
    monkeypatch.setenv("HOME", os.getcwd())
    assert load("study").root.name == "study"


def test_ignored_files_and_environments_are_passed_by():
    touch(
        "a.py", "out/b.py", "gen_c.py", "gen_keep.py", "sub/d.py", "sub/e.py", "f.py", "notes.txt"
    )
    touch("any/pyvenv.cfg", "any/x.py", "c/conda-meta/h", "c/x.py", ".tox/x.py", "build/lib/a.py")
    touch("n.ipynb", ".ipynb_checkpoints/n.ipynb", "sub/build/kept.py")
    write({".gitignore": "out/\ngen_*\n!gen_keep.py\n!\n", "sub/.gitignore": "/e.py"})
    write({".git/info/exclude": "f.py"})
    assert load().selected == {"a.py", "gen_keep.py", "sub/d.py", "n.ipynb", "sub/build/kept.py"}


def test_an_ignored_path_is_read_if_it_is_named():
    touch("pyproject.toml", "out/deep/b.py", "c.py")
    write({".gitignore": "out/\nc.py"})
    assert load("out", "c.py").selected == {"out/deep/b.py", "c.py"}


def test_the_rest_of_the_project_and_excluded_files_are_context():
    touch("pyproject.toml", "lib/a.py", "lib/vendor/v.py", "tests/t.py")
    project = load("lib", exclude=["vendor"])
    assert project.selected == {"lib/a.py"}
    assert set(project.texts) == {"lib/a.py", "lib/vendor/v.py", "tests/t.py"}


def test_a_lone_script_sees_only_what_it_can_import():
    touch("a.py", "b.py", "p/__init__.py", "holiday/photos/c.py")
    assert set(load("a.py").texts) == {"a.py", "b.py", "p/__init__.py"}


def test_links_and_pipes_neither_double_nor_block_the_walk():
    touch("a.py")
    for name, target in {
        "loop": ".",
        "gone.py": "nowhere",
        "b.py": "a.py",
        "me.py": "me.py",
    }.items():
        os.symlink(target, name)
    os.mkfifo("pipe.py")
    assert load().selected == {"a.py"}
    assert "not a regular file" in load("pipe.py").problems()[0].message
