from fees import fee


def test_free():
    assert fee(30) == 0


def test_first_hour():
    assert fee(60) == 2


def test_after_the_free_half_hour():
    # 30 minutes are free, which leaves one hour
    assert fee(90) == 2
