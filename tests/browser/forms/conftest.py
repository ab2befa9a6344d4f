import pytest

from support.stage import staged


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage"), {"forms": "main form"}) as stage:
        yield stage
