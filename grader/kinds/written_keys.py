"""A test's keys as the author wrote them."""

from dataclasses import dataclass
from typing import Any

from grader.spec.inherited_keys import Scope
from grader.spec.shapes import Fields
from grader.spec.trusted_names import TrustedNames


@dataclass(frozen=True)
class WrittenTest:
    fields: Fields
    part: Fields
    scope: Scope  # its own keys, over those that it inherits
    names: TrustedNames
    part_id: str = ""

    def common(self) -> dict[str, Any]:
        """The fields that every test has."""
        fields = self.fields
        return {
            "name": fields.get("name", ""),
            "place": fields.place,
            "limits": self.scope.limits,
            **fields.only("show", "weight", "hint"),
        }
