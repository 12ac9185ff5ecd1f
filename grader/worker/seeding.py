"""Makes random numbers the same on every run: those of `random`, and those of `numpy.random`.

A generator that is given no seed would ask the system for one, and make the grade a matter of luck.
"""

import random
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_NUMPY = "numpy.random"

_seed_shared = random.seed
_seed_generator = random.Random.seed


class _Seeds:
    """The seed in force, and from it one for each generator that is given none."""

    def __init__(self) -> None:
        self.start(0)

    def start(self, seed: int) -> None:
        self.current, self._drawn = seed, 0

    def draw(self, bits: int = 128) -> int:
        self._drawn += 1
        return random.Random(self.current + (self._drawn << 32)).getrandbits(bits)


_SEEDS = _Seeds()


class _NumpyFinder:
    """Seeds `numpy.random` as soon as it is imported, however late that is."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _NUMPY else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                _seed_numpy(module)

            spec.loader.exec_module = execute_and_seed  # type: ignore[method-assign]
        return spec


def install() -> None:
    def seed_shared(a: Any = None, version: int = 2) -> None:
        if a is not None:
            _seed_shared(a, version)

    def seed_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_generator(self, _SEEDS.draw() if a is None else a, version)

    random.seed = seed_shared
    random.Random.seed = seed_generator  # type: ignore[method-assign]
    sys.meta_path.insert(0, _NumpyFinder())


def reseed(seed: int) -> None:
    """`seed` has at most 32 bits."""
    _SEEDS.start(seed)
    _seed_shared(seed)
    if numpy_random := sys.modules.get(_NUMPY):
        _seed_numpy(numpy_random)


def current_seed() -> int:
    return _SEEDS.current


def _seed_numpy(numpy_random: Any) -> None:
    numpy_random.bit_generator.randbits = _SEEDS.draw  # where all its generators go for a seed
    numpy_random.mtrand._rand.seed(_SEEDS.current)
