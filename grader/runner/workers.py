"""Keeps a few workers with programs loaded, and finds the cheapest clean start for each batch.

From cheapest to dearest: a process that the last batch is shown to have left unchanged; a copy of
a loaded worker; a worker that has only run traceless code, loaded again; a new worker.
"""

from collections.abc import Callable
from dataclasses import dataclass

from grader.runner.packages import heavy_modules
from grader.runner.requests import Batch, Setup, load_request
from grader.sandbox.process import CannotCopy, Worker
from grader.sandbox.sandbox import Sandbox
from grader.worker.requests import Copy, packed

# Loads into the worker that it is given, or into a new one. Returns the one that it used.
Loader = Callable[[Worker | None, Setup, bool], Worker]

_MOST_KEPT = 3
_CHEAP_LOAD_SECONDS = 0.03  # well above what a worker takes to start, even on a busy machine
_LEFTOVER_BYTES = 4 << 20  # of memory that earlier tests may have left in use


@dataclass(eq=False)
class _Loaded:
    """A worker with a program in it. Batches run in its copy if it has one, or else in itself."""

    worker: Worker
    setup: Setup
    key: object
    address_space: int
    is_template: bool = False
    knows_secret: bool = False
    copy: Worker | None = None
    clean: bool = True  # the process that runs batches is as the load left it
    began_clean: bool = True  # and it was so when the latest batch began

    @property
    def running(self) -> Worker:
        return self.copy or self.worker

    def end_copy(self) -> None:
        if self.copy:
            self.copy.close()
        self.copy, self.clean = None, False


class Workers:
    def __init__(self, sandbox: Sandbox, load: Loader) -> None:
        self._sandbox = sandbox
        self._load = load
        self._kept: list[_Loaded] = []  # the last is in use, and the others are paused
        self._has_spoilt_one = False  # so copies are worth their cost, however cheap the load
        self._copying_works = True

    def close(self) -> None:
        while self._kept:
            self._drop(self._kept[-1])

    def for_batch(self, setup: Setup, batch: Batch) -> Worker:
        key = _load_key(setup, batch.imported)
        # A worker whose copy has seen a secret input could have been told it, and repeat it.
        allowed = [kept for kept in self._kept if batch.secret or not kept.knows_secret]
        matching = [kept for kept in allowed if kept.key == key]
        was_clean = True
        continues = batch.continues and not batch.each_case_clean
        if continues and matching and self._can_continue(matching[-1]):
            loaded = matching[-1]
            was_clean = loaded.clean
        else:
            loaded = self._clean_start(matching) or self._load_anew(setup, batch, key)
        loaded.knows_secret |= batch.secret
        loaded.began_clean, loaded.clean = was_clean, False
        return loaded.running

    def note_unchanged(self) -> None:
        """The process says that it is as the batch found it."""
        loaded = self._kept[-1]
        has_room = loaded.running.address_space() <= loaded.address_space + _LEFTOVER_BYTES
        loaded.clean = loaded.began_clean and has_room

    def abandon(self, worker: Worker) -> None:
        """End a process that was left in the middle of a batch."""
        for loaded in list(self._kept):
            if worker is loaded.copy:
                loaded.end_copy()
                loaded.worker.restore_folder()  # it may have been stopped for filling the disk
            elif worker is loaded.worker:
                self._has_spoilt_one = True
                self._drop(loaded)

    def _can_continue(self, loaded: _Loaded) -> bool:
        return loaded is self._kept[-1] and not (loaded.is_template and loaded.copy is None)

    def _clean_start(self, matching: list[_Loaded]) -> _Loaded | None:
        for loaded in sorted(matching, key=lambda kept: not kept.knows_secret):
            self._set_aside_all_but(loaded)
            if loaded not in self._kept:
                continue  # it was spoilt, and was dropped as another was tried
            self._kept.remove(loaded)
            self._kept.append(loaded)
            if loaded.clean or (loaded.is_template and self._renew_copy(loaded)):
                return loaded
            self._has_spoilt_one = True
            self._drop(loaded)
        return None

    def _renew_copy(self, loaded: _Loaded) -> bool:
        loaded.end_copy()
        if loaded.worker.restore_folder():
            self._make_copy(loaded)
        return loaded.copy is not None

    def _make_copy(self, loaded: _Loaded) -> bool:
        """Returns whether the worker is still sound, be there a copy or not."""
        try:
            loaded.copy = loaded.worker.copy(packed(Copy()))
        except CannotCopy:
            self._copying_works = False
            return False
        return True

    def _load_anew(self, setup: Setup, batch: Batch, key: object) -> _Loaded:
        spare = self._spare(setup)
        if spare:
            self._kept.remove(spare)
        self._set_aside_all_but(None)
        if len(self._kept) >= _MOST_KEPT:
            self._drop(self._kept[0])
        cpu_before = spare.worker.cpu_seconds() if spare else 0
        worker = self._load(spare.worker if spare else None, setup, batch.imported)
        loaded = _Loaded(worker, setup, key, worker.address_space())
        self._kept.append(loaded)

        is_cheap = (
            setup.program.traceless and worker.cpu_seconds() - cpu_before < _CHEAP_LOAD_SECONDS
        )
        needs_copies = self._has_spoilt_one or not is_cheap or not batch.imported
        if needs_copies and self._copying_works and self._sandbox.makes_copies:
            worker.remember_folder()
            if not self._make_copy(loaded):
                self._drop(loaded)
                return self._load_anew(setup, batch, key)
            loaded.is_template = loaded.copy is not None
        return loaded

    def _spare(self, setup: Setup) -> _Loaded | None:
        """A worker that is as good as new once its program is unloaded."""
        for loaded in reversed(self._kept):
            if loaded.is_template or loaded.knows_secret:  # what a load reports is shown
                continue
            is_unmarked = loaded.clean and loaded.setup.program.traceless
            if is_unmarked and _start_key(loaded.setup) == _start_key(setup):
                return loaded
        return None

    def _set_aside_all_but(self, wanted: _Loaded | None) -> None:
        """Nothing may run while it is not being measured."""
        if not self._kept or self._kept[-1] is wanted:
            return
        last = self._kept[-1]
        if last.clean:
            last.running.pause()
        elif last.is_template:
            last.end_copy()
        else:
            self._drop(last)

    def _drop(self, loaded: _Loaded) -> None:
        self._kept.remove(loaded)
        loaded.end_copy()
        loaded.worker.close()


def _start_key(setup: Setup) -> object:
    """What is settled when a worker starts."""
    return setup.program.scratch, setup.limits.memory, heavy_modules(setup.program, setup.preload)


def _load_key(setup: Setup, imported: bool) -> object:
    """Equal for setups that one load can serve, whatever loading has learnt or a batch sets."""
    request = load_request(setup, imported)._replace(skip=set(), left_out=set(), functions=set())
    return setup.program, request, _start_key(setup)
