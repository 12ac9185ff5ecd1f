import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--hand-in", help="The student's folder.")
