"""The clocks that student code sees. A sleep is skipped, and they jump ahead by as much."""

import gc
import sys
import time
from collections.abc import Callable
from typing import Any

# So that a loop that only watches the clock ends in about as many steps as a sleep would cost.
_SECONDS_PER_READING = 1e-5
_MOST_SECONDS_AWAKE = 1.0  # of real waiting in one case, for other threads
_TURN_SECONDS = 0.001

_real_sleep = time.sleep


class Clocks:
    def __init__(self) -> None:
        self._ahead = 0.0
        self._waited = 0.0
        self._moves_datetime = False
        self._charge: Callable[[float], None] = lambda seconds: None

    def install(self) -> None:
        time.sleep = self.sleep  # type: ignore[assignment]
        for name in ("time", "monotonic", "perf_counter"):
            self._replace(name, self._in_seconds)
            self._replace(f"{name}_ns", self._in_nanoseconds)
        for name in ("localtime", "gmtime", "ctime"):
            self._replace(name, _of_moment)
        for name in ("asctime", "strftime"):
            self._replace(name, _of_calendar_time)

    def start(self, charge: Callable[[float], None]) -> None:
        """`charge` is told of each sleep from now on."""
        self._charge, self._waited = charge, 0.0

    def sleep(self, seconds: float, /) -> None:
        if type(seconds) not in (int, float) and not hasattr(seconds, "__float__"):
            _real_sleep(seconds)  # raises Python's own error
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self._charge(seconds)
        self._ahead += seconds - self._let_threads_run(seconds)
        if not self._moves_datetime:
            self._moves_datetime = True
            _make_datetime_follow_time()

    def _let_threads_run(self, seconds: float) -> float:
        """A sleep may be a wait for another thread. Returns how long it really was."""
        if len(sys._current_frames()) == 1:
            return 0.0
        awake = min(seconds, max(_MOST_SECONDS_AWAKE - self._waited, _TURN_SECONDS))
        self._waited += awake
        _real_sleep(awake)
        return awake

    def _replace(self, name: str, reader: Callable[..., Any]) -> None:
        setattr(time, name, _StandIn(getattr(time, name), reader))

    def _in_seconds(self, real: Callable[[], float]) -> float:
        self._ahead += _SECONDS_PER_READING
        return real() + self._ahead

    def _in_nanoseconds(self, real: Callable[[], int]) -> int:
        self._ahead += _SECONDS_PER_READING
        return real() + int(self._ahead * 1e9)


class _StandIn:
    """Like a built-in function, and unlike one of Python's, it never becomes a class's method."""

    def __init__(self, real: Callable[..., Any], reader: Callable[..., Any]) -> None:
        self._real, self._reader = real, reader
        self.__name__ = self.__qualname__ = real.__name__

    def __call__(self, *arguments: Any) -> Any:
        return self._reader(self._real, *arguments)


def _of_moment(real: Callable[[float], Any], seconds: float | None = None) -> Any:
    return real(time.time() if seconds is None else seconds)


def _of_calendar_time(real: Callable[..., str], *arguments: Any) -> str:
    is_about_now = len(arguments) == (real.__name__ == "strftime")
    return real(*arguments, time.localtime()) if is_about_now else real(*arguments)


def _make_datetime_follow_time() -> None:
    """`datetime.now` asks the system itself. A subclass would change the type of every answer."""
    from datetime import datetime, timezone

    def now(cls: type[datetime], tz: Any = None) -> datetime:
        return cls.fromtimestamp(time.time(), tz)

    def utcnow(cls: type[datetime]) -> datetime:
        return now(cls, timezone.utc).replace(tzinfo=None)

    (members,) = gc.get_referents(vars(datetime))  # the dictionary behind the read-only view
    members |= {f"_system_{name}": members[name] for name in ("now", "utcnow")}
    members |= {"now": classmethod(now), "utcnow": classmethod(utcnow)}
    sys._clear_type_cache()


CLOCKS = Clocks()
