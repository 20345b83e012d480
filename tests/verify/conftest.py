from unittest import mock

import pytest
from warm_python import warm_sessions

from numbafix.verify import search


@pytest.fixture(scope="module", autouse=True)
def warm():
    with warm_sessions():
        yield


@pytest.fixture
def no_shrinking():
    with mock.patch.object(search, "SHRINKING_SECONDS", 0):
        yield
