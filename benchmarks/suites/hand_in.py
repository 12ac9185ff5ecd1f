"""What both peers' suites need. This folder is copied to where they run, beside cases.json."""

from __future__ import annotations

import json
import os
from functools import cache

# Importing typing or pathlib would be a real part of gradescope-utils' time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

with open(os.path.join(os.path.dirname(__file__), "cases.json"), encoding="utf-8") as _file:
    CASES: list[dict[str, Any]] = json.load(_file)


def call(folder: str, case: dict[str, Any]) -> Any:
    return _load(os.path.join(folder, case["file"]))[case["function"]](*case["arguments"])


@cache
def _load(path: str) -> dict[str, Any]:
    """Not an import: these files' names are not modules' names."""
    names = {"__name__": "student"}
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), names)
    return names
