from unittest import mock

import pytest

from numbafix.verify.examining import search


@pytest.fixture(autouse=True)
def always_warm(warm):
    pass


@pytest.fixture
def no_shrinking():
    with mock.patch.object(search, "SHRINKING_SECONDS", 0):
        yield
