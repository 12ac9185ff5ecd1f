import pytest
from fees import fee


@pytest.mark.parametrize(("minutes", "dollars"), [(30, 0), (31, 2), (60, 2), (61, 4), (900, 12)])
def test_fee(minutes, dollars):
    assert fee(minutes) == dollars


def test_negative_stay():
    with pytest.raises(ValueError):
        fee(-1)
