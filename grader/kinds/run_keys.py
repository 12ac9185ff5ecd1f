"""The keys of a `run` test, and which of them make no sense together."""

from grader.kinds.case_keys import COMPARISON, GENERATION, INPUT, MATCH, SEARCH
from grader.spec.python_shapes import EXPRESSION
from grader.spec.scalars import FILE_NAME, TRUTH
from grader.spec.shapes import Fields, Key, ListOf, Scalar
from grader.worker.script_inputs import is_inside_folder

FILE = "file "  # begins an item of `compare` that names a file


def _compared(text: str) -> str:
    word, _, name = text.partition(" ")
    if word == FILE.strip() and is_inside_folder(name.strip()):
        return FILE + name.strip()
    if text not in ("output", "exit"):
        raise ValueError(
            "Write `output`, `exit`, or `file` and a name in the program's folder, "
            "as in `[output, exit, file out.csv]`."
        )
    return text


_COMPARED = Scalar(
    "`output`, `exit` or `file NAME`",
    _compared,
    {"type": "string", "pattern": r"^\s*(output|exit|file\s+\S.*)\s*$"},
)

KEYS = {
    "run": Key(FILE_NAME, "The file to run as a whole program, as `python FILE` does.", True),
    **GENERATION,
    "check": GENERATION["check"]._replace(
        description="Replaces the comparison. Sees `output`, `expected`, `exit_code`, `files`."
    ),
    **INPUT,
    "args": Key(EXPRESSION, "An expression for the command's arguments: a list of strings."),
    "files": Key(EXPRESSION, "An expression for a dictionary of the files that it finds."),
    "asks_again": Key(TRUTH, "After the last line of `input`, it must ask for one more."),
    "compare": Key(ListOf(_COMPARED), "What must match the reference's. Default: output and exit."),
    "tolerance": COMPARISON["tolerance"],
    **MATCH,
    **SEARCH,
}


def compared(fields: Fields) -> tuple[str, ...]:
    """What `compare` says, or else its default. Refuses the keys that would have no effect."""
    searches = any(fields.written(*SEARCH))
    default: tuple[str, ...] = ("output", "exit")
    if fields.get("asks_again"):
        default = ("output",) if searches else ()
    items: tuple[str, ...] = fields.get("compare", default)
    if "check" in fields:
        for key in fields.written("compare", "tolerance", *MATCH, *SEARCH):
            cause = f"`check` replaces the comparison, so `{key}` has no effect. Keep one."
            fields.refuse(key, cause)
        return ()
    if "compare" in fields.faulty:
        return items
    if fields.get("asks_again") and "exit" in items:
        fields.refuse("compare", "A run that `asks_again` has no exit code. Take `exit` out.")
    if "output" not in items:
        for key in fields.written(*SEARCH):
            fields.refuse(key, f"`{key}` is about the output. Add `output` to `compare`.")
    if set(items) <= {"exit"}:
        for key in fields.written(*MATCH):
            fields.refuse(key, f"No text is compared, so `{key}` has no effect. Add to `compare`.")
    return items
