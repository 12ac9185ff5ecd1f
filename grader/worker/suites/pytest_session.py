"""A pytest session that is held open, and runs its tests one at a time as it is asked."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import pytest

from grader.worker.suites.pytest_config import full_session, plain_session

OnError = Callable[[BaseException], None]


class PytestSession:
    """Also the plugin through which pytest tells what happens."""

    def __init__(self, on_error: OnError) -> None:
        self._on_error = on_error
        self._states: list[str] = []
        self.items: list[pytest.Item] = []
        self._following: dict[pytest.Item, pytest.Item] = {}
        self.collection_error: BaseException | None = None

    def collect(self, paths: Sequence[str], *, plain: bool) -> None:
        """A `plain` suite has no settings of its own, and needs none of the optional plugins."""
        try:
            self._session = plain_session(paths, self) if plain else full_session(paths, self)
            self._session.config.hook.pytest_collection(session=self._session)
            self.items = list(self._session.items)
            self._following = dict(pairwise(self.items))
        except BaseException as error:
            self.collection_error = self.collection_error or _first_cause(error)

    def run(self, item: pytest.Item) -> str:
        """Returns "passed", "failed", "skipped" or "xfailed"."""
        self._states = []
        vars(item).setdefault("location", (item.nodeid, None, item.name))  # slow to work out
        try:
            self._session._setupstate.teardown_exact(item)  # if the test before it was left out
            item.ihook.pytest_runtest_protocol(item=item, nextitem=self._following.get(item))
        except BaseException as error:  # `pytest.exit` or a `KeyboardInterrupt`
            self._on_error(error)
            return "failed"
        worst_first = ("failed", "xfailed", "skipped", "passed")
        return next((state for state in worst_first if state in self._states), "failed")

    @pytest.hookimpl
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """As pytest's own, without the traceback whose drawing takes most of a failure's time."""
        outcome: Any = "passed"
        described: Any = None
        if call.excinfo:
            self._on_error(call.excinfo.value)
            is_skip = isinstance(call.excinfo.value, pytest.skip.Exception)
            outcome = "skipped" if is_skip else "failed"
            described = (str(item.path), 0, "") if is_skip else call.excinfo.typename
        place = item.nodeid, None, item.name
        keywords: Any = dict.fromkeys(item.keywords, 1)
        when: Any = call.when
        return pytest.TestReport(item.nodeid, place, keywords, outcome, described, when)

    @pytest.hookimpl
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        is_subtest = hasattr(report, "context")
        if report.skipped and hasattr(report, "wasxfail"):
            self._states.append("xfailed")
        elif report.skipped and is_subtest:
            self._states.append("skipped subtest")
        elif not report.passed or (report.when == "call" and not is_subtest):
            self._states.append(report.outcome)

    @property
    def skipped_subtests(self) -> int:
        return self._states.count("skipped subtest")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Iterator[None]:
        report: Any = yield
        if not report.passed and report.call.excinfo:
            self.collection_error = self.collection_error or _first_cause(report.call.excinfo.value)
        return report  # type: ignore[no-any-return]


def _first_cause(error: BaseException) -> BaseException:
    """pytest wraps the errors of importing in errors of its own."""
    is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return error.__cause__ if is_wrapper and error.__cause__ else error
