"""Makes random numbers the same on every run."""

import random

_seed = random.seed


def reseed(seed: int) -> None:
    """A student's own `random.seed()` would take the time, and make the grade a matter of luck."""
    _seed(seed)
    random.seed = lambda a=None, version=2: None if a is None else _seed(a, version)
