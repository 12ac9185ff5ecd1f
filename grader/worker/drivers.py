"""The ways to run one case. A kind of test names one of these, with its options."""

import importlib
from collections.abc import Callable
from typing import Any, Protocol

from grader.worker.plots import PlotDriver, TopLevelFigures
from grader.worker.requests import Call
from grader.worker.script import ScriptDriver
from grader.worker.statements import StatementDriver
from grader.worker.work_counter import WorkDriver


class Driver(Protocol):
    """Made for each batch, from the `Program` and the options as keyword arguments."""

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        """The case's outcome line. The meter and the console are ready."""


def _imported_when_used(module: str, name: str) -> Callable[..., Driver]:
    def make(*arguments: Any, **options: Any) -> Driver:
        driver: Driver = getattr(importlib.import_module(module), name)(*arguments, **options)
        return driver

    return make


DRIVERS: dict[str, Callable[..., Driver]] = {
    "statements": StatementDriver,
    "plot": PlotDriver,
    "figures": TopLevelFigures,
    "work": WorkDriver,
    "script": ScriptDriver,
    "versions": _imported_when_used("grader.worker.version_driver", "VersionDriver"),
    "prompt": _imported_when_used("grader.worker.suites.prompt_driver", "PromptDriver"),
    "pytest": _imported_when_used("grader.worker.suites.pytest_driver", "pytest_driver"),
    "own tests": _imported_when_used("grader.worker.forwarding.tests_driver", "own_tests_driver"),
    "code under test": _imported_when_used("grader.worker.forwarding.code_driver", "CodeDriver"),
}
