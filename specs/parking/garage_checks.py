import pytest
from garage import Garage


@pytest.fixture
def garage():
    garage = Garage(2)
    garage.park("AB 123")
    return garage


def test_parking_takes_a_space(garage):
    assert garage.free() == 1


def test_leaving_frees_it(garage):
    garage.leave("AB 123")
    assert garage.free() == 2


def test_a_full_garage_turns_cars_away(garage):
    garage.park("CD 456")
    with pytest.raises(ValueError):
        garage.park("EF 789")


def test_a_car_cannot_park_twice(garage):
    with pytest.raises(ValueError):
        garage.park("AB 123")


def test_only_a_parked_car_can_leave(garage):
    with pytest.raises(ValueError):
        garage.leave("ZZ 999")


def test_garages_are_separate(garage):
    assert Garage(5).free() == 5
