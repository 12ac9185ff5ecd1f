"""Records a run as a terminal would show it, and keeps its prompts apart from its output."""

import codecs
from collections.abc import Callable

from grader.worker.console import Console
from grader.worker.errors import without_home

MOST_ASIDES = 400
LONGEST_ASIDE = 500

# What stands on the screen besides the output: where in the output, its kind, and its text.
Aside = tuple[int, str, str]


class Recorder:
    """A listener of the console. An unfinished line before a read is taken for a prompt."""

    def __init__(self, console: Console, at_end_of_input: Callable[[], None]) -> None:
        self._console = console
        self._at_end_of_input = at_end_of_input
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._taken = 0  # bytes of the screen
        self._unfinished = ""
        self._output: list[str] = []
        self._length = 0
        self._stopped = False
        self._printed: list[str] = []  # the output with those prompts that were printed
        self.asides: list[Aside] = []
        self.met_end_of_input = False

    def prompted(self, prompt: str) -> None:
        self._take_prompt()
        self._note("prompt", prompt)

    def read(self, line: bytes) -> None:
        self._take_prompt()
        self._note("typed" if line else "end", line.decode("utf-8", "replace"))
        if not line:
            self.met_end_of_input = True
            self._at_end_of_input()

    def complained(self, text: bytes) -> None:
        if len(self.asides) < MOST_ASIDES:
            self._take_screen()
            self._note("error", without_home(text.decode("utf-8", "replace")))

    def stop(self) -> None:
        """Whatever is printed from now on is no part of the run."""
        if not self._stopped:
            try:
                self._take_screen()
            finally:
                self._add_output(self._unfinished)
                self._unfinished, self._stopped = "", True

    @property
    def output(self) -> str:
        return "".join(self._output)

    @property
    def printed(self) -> str:
        return "".join(self._printed).replace("\r\n", "\n")

    def _take_screen(self) -> None:
        if self._stopped:
            return
        try:
            self._console.flush()
        finally:  # a flood halts the run there, and its beginning is still worth showing
            text = self._decode(self._console.shown[self._taken :])
            self._taken = len(self._console.shown)
            self._printed.append(text)
            lines, newline, self._unfinished = (self._unfinished + text).rpartition("\n")
            self._add_output((lines + newline).replace("\r\n", "\n"))

    def _take_prompt(self) -> None:
        self._take_screen()
        self._note("prompt", self._unfinished)
        self._unfinished = ""

    def _add_output(self, text: str) -> None:
        self._output.append(text)
        self._length += len(text)

    def _note(self, kind: str, text: str) -> None:
        if (text or kind == "end") and not self._stopped and len(self.asides) < MOST_ASIDES:
            self.asides.append((self._length, kind, text[:LONGEST_ASIDE]))
