import pytest

from support.hint_cases import CHECKS


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_hints(check):
    check()
