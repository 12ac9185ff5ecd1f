"""Inherited keys: what an assignment, a problem, a part and a test see of those around them."""

from typing import Any, NamedTuple

from grader.spec.model import Limits
from grader.spec.shapes import Fields

# A notebook does its work at the top level, where a simulation may take most of a minute.
_NOTEBOOK_LOAD_STEPS = 50_000_000


class Scope(NamedTuple):
    levels: tuple[Fields, ...] = ()  # outermost first

    def entering(self, fields: Fields) -> "Scope":
        return Scope((*self.levels, fields))

    def only(self, *keys: str) -> dict[str, Any]:
        """The nearest value of each of `keys` that has one."""
        return {key: value for level in self.levels for key, value in level.only(*keys).items()}

    def get(self, key: str, default: Any = None) -> Any:
        return self.only(key).get(key, default)

    @property
    def limits(self) -> Limits:
        written = filter(None, (level.get("limits") for level in self.levels))
        values = {key: value for limits in written for key, value in limits.values.items()}
        if any(name.endswith(".ipynb") for name in self.get("file") or ()):
            values.setdefault("load_steps", _NOTEBOOK_LOAD_STEPS)
        return Limits(**values)
