"""Explains a failed run of a whole program."""

import shlex
from dataclasses import replace

from grader.feedback.no_answer import explain_halted, explain_raised
from grader.feedback.notes import fatal_syntax
from grader.feedback.screen import screen_of
from grader.feedback.traceback_lines import frames_of
from grader.feedback.wrong_answer import Words
from grader.feedback.wrong_output import wrong_output
from grader.findings import Failure, FailureKind, Frame, ScreenText, Terminal
from grader.plan.display import clipped
from grader.plan.script_run import RunFault, ScriptRun, script_run
from grader.plan.text_matching import Matching
from grader.plan.verdict import Mismatch
from grader.runner.messages import Raised
from grader.runner.program import Program
from grader.worker.script_inputs import script_inputs

_SUBJECT = "Your program"
_MAX_TEXT = 100_000
_FILE_GLIMPSE, _MOST_FILES = 2000, 5
_ASK_AGAIN = "Put `input` in a loop that goes on until the answer is one that you can use."
_ADVICE = {
    "ValueError": "A value cannot be used here. If it was typed, see what `input` really gave you.",
    "FileNotFoundError": (
        "Check the file's name, and use no folders of your own computer. "
        "If the file may be missing, deal with that."
    ),
}


class ScriptFailure:
    def __init__(self, program: Program, script: str, miss: Mismatch) -> None:
        self._program = program
        self._miss = miss
        self._inputs = script_inputs(miss.case.given)
        self._expected, self._actual = script_run(miss.expected), script_run(miss.actual)
        self._frames = frames_of(program, miss.actual)
        self._command = shlex.join(["python", script, *self._inputs.arguments])
        self._lines_typed = miss.case.typed.count("\n")

    def stopped(self) -> Failure:
        """For a run that a limit or an exception ended."""
        halted, raised = self._miss.actual.halted, self._miss.actual.raised
        if halted:
            at = f"line {self._frames[-1].line}" if self._frames else ""
            kind, words = explain_halted(_SUBJECT, halted, at)
            if halted.reason == "input":
                words = words._replace(advice=self._advice_on_endless_asking())
            return self._failure(kind, words, [ScreenText("remark", "[stopped]")])
        assert raised is not None
        error = clipped(f"{raised.types[0]}: {raised.message}".rstrip(": "), 300)
        return self._failure(*self._explain_raised(raised), [ScreenText("error", error)])

    def refused(self) -> Failure:
        message = clipped(self._miss.refusal, 2000) or f"{_SUBJECT} gave a wrong result."
        return self._failure("wrong", Words(message), self._exit_remark())

    def wrong(self, fault: RunFault, matching: Matching) -> Failure:
        expected, actual = (_compared(run, fault) for run in (self._expected, self._actual))
        words = self._words(fault, matching, expected or "", actual or "")
        if fault.about != "not asking":
            words = self._with_unread_input(words)
        failure = self._failure("wrong", words, self._exit_remark(fault.about == "exit"), fault)
        assert failure.terminal is not None
        terminal = replace(failure.terminal, compared_file=fault.file, exact=matching.is_exact)
        room = _MAX_TEXT + len(expected or "")  # so that the first difference is never cut away
        actual = actual and clipped(actual, room)
        return replace(failure, expected=expected, actual=actual, terminal=terminal)

    def _words(self, fault: RunFault, matching: Matching, expected: str, actual: str) -> Words:
        if fault.difference:
            words = wrong_output(_SUBJECT, fault.file, expected, actual, matching, fault.difference)
            return words if actual or fault.file else words._replace(advice=self._why_silent())
        if fault.about == "not asking":
            if self._actual.unread:
                return Words(f"{self._read_too_little()} It should ask again.", _ASK_AGAIN)
            last = clipped(self._miss.case.typed.removesuffix("\n").rpartition("\n")[2], 80)
            after = f"ask again after `{last}`" if last.strip() else "ask for another line"
            return Words(f"{_SUBJECT} ended, but it should {after}.", _ASK_AGAIN)
        if fault.about == "no file":
            advice = f"Open it for writing under exactly that name: `open({fault.file!r}, 'w')`."
            if fault.file in self._inputs.arguments:
                advice = "Take its name from `sys.argv`, and open it for writing with `'w'`."
            return Words(f"{_SUBJECT} wrote no file named `{fault.file}`.", advice)
        if fault.about == "file" and fault.file not in self._expected.files:
            return Words(f"{_SUBJECT} left a file `{fault.file}`, where there should be none.")
        if fault.about == "file":
            advice = "If it is text, open it with `encoding='utf-8'`."
            return Words(f"{_SUBJECT} wrote the wrong bytes to `{fault.file}`.", advice)
        return self._wrong_exit()

    def _wrong_exit(self) -> Words:
        wanted, code = self._expected.exit_code, self._actual.exit_code
        if wanted is None or code is None:
            return Words(f"{_SUBJECT} did not end as it should.")
        if wanted:
            advice = f"End it with `sys.exit({wanted})`."
            if wanted == 1:
                advice += " `sys.exit('a message')` gives that code too."
        else:
            advice = "A code other than 0 means failure, and `sys.exit('a message')` gives 1."
        return Words(f"{_SUBJECT} ended with exit code {code}, where {wanted} is expected.", advice)

    def _explain_raised(self, raised: Raised) -> tuple[FailureKind, Words]:
        if "SyntaxError" in raised.types and self._frames and not raised.sites[-1][2]:
            return "syntax", self._syntax_error(raised, self._frames[-1])
        if "EOFError" in raised.types and self._actual.met_end:
            message = f"{_SUBJECT} asked for more input than there is: {self._amount_typed()}."
            if self._expected.met_end:
                return "error", Words(message, "Catch `EOFError`, which says that input is over.")
            return "error", Words(message, "Ask only for what the assignment says, in its order.")
        words = explain_raised(_SUBJECT, raised)
        advice = _ADVICE.get(raised.types[0], words.advice)
        if raised.types[0] == "IndexError" and "argv" in self._source_line():
            advice = "Check `len(sys.argv)` before you use an argument that may not be there."
        return "error", words._replace(advice=advice)

    def _syntax_error(self, raised: Raised, frame: Frame) -> Words:
        faults = self._program.outlines[frame.file].faults
        known = (fault.sentence for fault in faults if fault.line == frame.line)
        sentence = next(known, f"{clipped(raised.message).rstrip('.')}.")
        return Words(
            fatal_syntax(frame.file, frame.line, sentence),
            "Python runs none of a file until that is mended. Check the line above it too.",
        )

    def _with_unread_input(self, words: Words) -> Words:
        if self._actual.unread <= self._expected.unread:
            return words
        advice = words.advice if self._actual.unread == self._lines_typed else ""
        return Words(
            f"{self._read_too_little()} {words.message.replace(_SUBJECT, 'It', 1)}",
            advice or "Call `input` once for each line, in the order that the assignment gives.",
        )

    def _read_too_little(self) -> str:
        read = max(self._lines_typed - self._actual.unread, 0)
        if not read:
            return f"{_SUBJECT} ended without reading its input."
        return f"{_SUBJECT} ended after reading only {read} of {self._lines_typed} lines of input."

    def _amount_typed(self) -> str:
        amounts = {0: "nothing is typed", 1: "only one line is typed"}
        return amounts.get(self._lines_typed, f"only {self._lines_typed} lines are typed")

    def _advice_on_endless_asking(self) -> str:
        if self._expected.met_end:
            return "Leave the loop when `input` raises `EOFError`: no more is coming then."
        return (
            "It may have turned down a line that it should accept. "
            "A bare `except:` also hides the end of the input: name the error that you expect."
        )

    def _why_silent(self) -> str:
        text = self._program.texts[self._program.path]
        if self._program.find("main") and text.count("main(") == 1:
            return "If the work is in `main`, call it at the end of the file: `main()`."
        return "Use `print` to show the answer. The text that `input` shows does not count."

    def _source_line(self) -> str:
        if not self._frames:
            return ""
        frame = self._frames[-1]
        return self._program.texts[frame.file].split("\n")[frame.line - 1]

    def _exit_remark(self, even_zero: bool = False) -> list[ScreenText]:
        code = self._actual.exit_code
        is_telling = bool(code) or (even_zero and code == 0)
        return [ScreenText("remark", f"[exit code {code}]")] if is_telling else []

    def _failure(
        self,
        kind: FailureKind,
        words: Words,
        ending: list[ScreenText],
        fault: RunFault | None = None,
    ) -> Failure:
        mark = fault.difference if fault and not fault.file else None
        given = list(self._inputs.files.items())[:_MOST_FILES]
        terminal = Terminal(
            tuple(screen_of(self._actual, mark, ending)),
            {name: _glimpse(data) for name, data in given},
        )
        return Failure(
            kind,
            words.message,
            words.advice,
            call=clipped(self._command, _MAX_TEXT),
            typed=self._miss.case.typed,
            about="output",
            traceback=self._frames,
            terminal=terminal,
        )


def _compared(run: ScriptRun, fault: RunFault) -> str | None:
    text = run.files.get(fault.file) if fault.file else run.output
    return text if isinstance(text, str) and fault.about not in ("exit", "not asking") else None


def _glimpse(data: bytes) -> str:
    try:
        return clipped(data.decode("utf-8"), _FILE_GLIMPSE)
    except UnicodeDecodeError:
        return f"({len(data):,} bytes that are not text)"
