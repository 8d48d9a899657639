import pytest

from composer import Composer


@pytest.fixture(scope="session")
def composer():
    return Composer(threads=1)


@pytest.fixture(scope="session", autouse=True)
def _no_real_data_folder(tmp_path_factory):
    """Covers the fixtures that outlive a test, such as servers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERSE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Each test starts with no learned poets."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("VERSE_DATA", str(folder))
    return folder
