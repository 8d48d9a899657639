import pytest

from composer import Composer


@pytest.fixture(scope="session")
def composer():
    return Composer(threads=1)
