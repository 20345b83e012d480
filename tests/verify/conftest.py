from unittest import mock

import pytest
from warm_python import warm_sessions

from numbafix.running.session import Session
from numbafix.verify.examining import search


@pytest.fixture(scope="session")
def warm_spawn():
    """One warm process serves all modules here, while tests elsewhere start their own."""
    cold = Session._spawn
    with warm_sessions():
        warm, Session._spawn = Session._spawn, cold
        yield warm


@pytest.fixture(autouse=True)
def warm(warm_spawn, monkeypatch):
    monkeypatch.setattr(Session, "_spawn", warm_spawn)


@pytest.fixture
def no_shrinking():
    with mock.patch.object(search, "SHRINKING_SECONDS", 0):
        yield
