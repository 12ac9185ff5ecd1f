"""The 60 cases as an instructor would give them to pytest."""

from typing import Any

import pytest
from hand_in import CASES, call


@pytest.mark.parametrize(
    "case", CASES, ids=[f"{case['function']}-{number}" for number, case in enumerate(CASES)]
)
def test_case(case: dict[str, Any], pytestconfig: pytest.Config) -> None:
    result = call(pytestconfig.getoption("hand_in"), case)
    assert result == case["expected"]
    assert type(result) is type(case["expected"])
