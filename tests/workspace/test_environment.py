"""Which interpreter is the project's, and which releases a fix has to work with."""

import sys
from pathlib import Path

import pytest

from numbafix.options import Target
from numbafix.workspace.environment import Environment, find_environment
from numbafix.workspace.target import find_target


@pytest.fixture(autouse=True)
def nothing_active(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_VERSION", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", "/nowhere")


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    Path(name).chmod(0o755)
    return str(Path(name).absolute())


def environment(prefix, *packages):
    for package in packages or ("numba-0.58.1", "numpy-1.24.4"):
        write(f"{prefix}/lib/python3.9/site-packages/{package}.dist-info/RECORD")
    return Environment(write(f"{prefix}/bin/python"))


def test_versions_are_read_from_the_projects_environment_without_running_it():
    environment(".venv", "numba_cuda-0.30.0")
    assert find_environment(Path.cwd()) == Environment(sys.executable, is_projects=False)
    own = environment(".venv")
    assert find_environment(Path.cwd()) == own
    assert find_target(Path.cwd(), own) == Target((0, 58), (1, 24), has_scipy=False)
    assert find_target(Path.cwd(), own, (0, 60), (2, 0)).oldest == Target((0, 60), (2, 0))


def test_a_member_of_a_uv_workspace_has_the_workspaces_environment():
    write("pyproject.toml", "[tool.uv.workspace]\nmembers = ['packages/*']")
    write("packages/fit/pyproject.toml")
    assert environment(".venv") == find_environment(Path("packages/fit").absolute())


def test_the_environment_that_pre_commit_activates_is_not_the_projects(monkeypatch):
    environment("hook", "numba-0.68.0")
    write("hook/.install_state_v2")
    monkeypatch.setenv("VIRTUAL_ENV", str(Path("hook").absolute()))
    monkeypatch.setenv("PATH", f"{Path.cwd()}/hook/bin:{Path.cwd()}/work/bin")
    assert not find_environment(Path.cwd()).is_projects
    assert environment("work") == find_environment(Path.cwd())


def test_a_pyenv_shim_leads_to_the_version_that_the_project_names(monkeypatch):
    shim = write("pyenv/shims/python")
    monkeypatch.setenv("PATH", str(Path(shim).parent))
    write("pyenv/version", "3.12.1")
    found = {v: environment(f"pyenv/versions/{v}") for v in ("3.11.9", "3.11.10", "3.12.1")}
    assert find_environment(Path.cwd(), shim) == found["3.12.1"]
    write(".python-version", "3.11\n")
    assert find_environment(Path.cwd()) == found["3.11.10"]


@pytest.mark.parametrize(
    ("file", "text", "oldest", "newest"),
    [
        ("README.md", "", (1, 23), (2, 4)),
        ("requirements.txt", "\ufeffNumPy == 1.24.4\r\n# numpy<1.2", (1, 24), (1, 24)),
        ("pyproject.toml", 'dependencies = ["numpy>=1.25,<2.1", "jax-numpy<1"]', (1, 25), (2, 0)),
        ("pyproject.toml", 'numpy = { version = "^1.26" }', (1, 26), (1, 99)),
        ("environment.yml", "  - numpy=2.1", (2, 1), (2, 1)),
        ("setup.py", "install_requires=['numpy<1.20']", (1, 23), (2, 4)),
    ],
)
def test_without_an_environment_the_declarations_decide(file, text, oldest, newest):
    write(file, text)
    tool = Environment(environment("tool", "numpy-2.4.0").python, is_projects=False)
    target = find_target(Path.cwd(), tool)
    assert (target.oldest.numpy, target.numpy, target.has_scipy) == (oldest, newest, None)


def test_a_library_keeps_working_on_the_oldest_release_that_it_admits():
    write("setup.cfg", "install_requires =\n    numpy>=1.24")
    target = find_target(Path.cwd(), environment(".venv", "numpy-2.4.0", "scipy-1.17.0"))
    assert (target.oldest.numpy, target.numpy, target.has_scipy) == ((1, 24), (2, 4), True)
