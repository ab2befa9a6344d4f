import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


@pytest.fixture
def address(tmp_path):
    before = os.umask(0o022)
    yield f"sqlite:///{tmp_path / 'pagehand.db'}"
    os.umask(before)


def modes(folder):
    return [file.stat().st_mode & 0o777 for file in folder.iterdir()]


def test_new_files_are_their_owners_alone(database, tmp_path, caplog):
    assert modes(tmp_path) == [0o600] * 3
    assert not caplog.get_records("setup")


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o666, 0o600), (0o640, 0o640)])
def test_files_that_all_can_read_are_closed(database, address, connect, tmp_path, before, after):
    for file in tmp_path.iterdir():
        file.chmod(before)
    connect(address)
    assert modes(tmp_path) == [after] * 3
