"""The keys of a spec, those of each kind of test and rule included.

These tables drive the loader and the JSON Schema.
"""

from grader.kinds.registry import KINDS, PART_KINDS
from grader.language.policy import POLICY_KEYS
from grader.rules.protocol import Level
from grader.rules.registry import RULES
from grader.spec import scalars
from grader.spec.python_shapes import LOOP, STRING
from grader.spec.scalars import COST, COUNT, FILE_NAME, NAME, NUMBER, TEXT, TRUTH, choice
from grader.spec.shapes import Key, ListOf, MapOf, OneOf, Record, Scalar, WithPlace


def _rule_keys(level: Level) -> dict[str, Key]:
    kinds = [kind for kind in RULES if level in kind.LEVELS]
    return {name: key for kind in kinds for name, key in kind.KEYS.items()}


LIMITS = Record(
    "set of limits",
    {
        "steps": Key(COUNT, "Loop turns and function calls that any case may take."),
        "slowdown": Key(COUNT, "A case may also take this many times the reference's steps."),
        "load_steps": Key(COUNT, "Steps for each top-level statement."),
        "seconds": Key(scalars.POSITIVE, "Processor time for a case."),
        "memory": Key(COUNT, "Megabytes of memory."),
        "output": Key(COUNT, "Characters that a case may print."),
        "warn_above": Key(scalars.POSITIVE, "Seconds of an endless loop that `verify` accepts."),
    },
)

# Keys that a part takes from its problem or the assignment.
FOR_PARTS = {
    "cost": Key(COST, "What a broken design rule costs. Default: 50%."),
    "limits": Key(LIMITS, "Limits on steps, time, memory and output."),
    "follow_through": Key(TRUTH, "A test that fails only through a wrong helper keeps its points."),
}

# Keys that a test takes from its part.
FOR_TESTS = {name: kind.KEYS[name] for kind in reversed(KINDS) for name in kind.INHERITED}
OF_PART_KINDS = {name: key for kind in PART_KINDS for name, key in kind.KEYS.items()}
_SHARED = {name: kind.KEYS[name] for kind in KINDS for name in kind.SHARED}

_OF_EVERY_TEST = {
    "name": Key(TEXT, "What reports call the test."),
    "show": Key(choice("public", "graded", "secret"), "How much of the test students see."),
    "weight": Key(NUMBER, "The test's share of the part's points. Default: 1."),
    "hint": Key(TEXT, "Shown when the test fails."),
    "limits": FOR_PARTS["limits"],
}
TEST = OneOf({kind.TAG: Record("test", kind.KEYS | _OF_EVERY_TEST) for kind in KINDS})

MANUAL = Record(
    "manual part",
    {
        "answer": Key(
            choice("comment", "function", "additions", "file", "cell", true="file", false=False),
            "Where the answer stands: `comment`, `function`, `additions`, `file` or `cell`.",
            True,
        ),
        "after": Key(
            TEXT, "With `cell`: words of the notebook's question that the answer follows."
        ),
        "question": Key(TEXT, "Shown to the marker."),
        "placeholder": Key(scalars.PATTERN, "A regular expression for a line that is no answer."),
        "optional": Key(TRUTH, "Scores 0 until staff award it, and never counts as waiting."),
    },
    short="answer",
)

DESIGN = {
    **_rule_keys("part"),
    "probe": Key(LOOP, "A `for` that gives the cases on which `helpers` and `on` are observed."),
}

PART = Record(
    "part",
    {
        "points": Key(NUMBER, "What the part is worth.", True),
        "tests": Key(ListOf(TEST), "The tests that share the part's points."),
        "title": Key(TEXT, "Shown beside the id."),
        "bonus": Key(TRUTH, "Adds to the score but not to the maximum."),
        "functions": Key(ListOf(NAME, may_be_empty=True), "The functions and classes it is about."),
        "all_or_nothing": Key(TRUTH, "One failed test forfeits the part."),
        "manual": Key(MANUAL, "A person marks this part."),
        **FOR_PARTS,
        **FOR_TESTS,
        **OF_PART_KINDS,
        **DESIGN,
    },
)

PROBLEM = Record(
    "problem",
    {
        "file": Key(ListOf(FILE_NAME), "The student's file, or names that are all right.", True),
        "parts": Key(MapOf(scalars.PART_ID, PART), "Each part's id and its keys.", True),
        "anywhere": Key(TRUTH, "The functions may be in any file, at no cost."),
        **_rule_keys("problem"),
        **_SHARED,
        **FOR_PARTS,
    },
)

HEADER = Record(
    "header",
    {
        "fields": Key(
            MapOf(Scalar("a field's name", str.strip, STRING), scalars.PATTERN_WITH_GROUP),
            "Each field, and a regular expression with a group for its value.",
            True,
        ),
        "cost": Key(COST, "What a missing field costs. Default: note."),
    },
)

ASSIGNMENT = Record(
    "assignment",
    {
        "title": Key(TEXT, "The assignment's name in reports.", True),
        "problems": Key(ListOf(WithPlace(FILE_NAME)), "The problem files, in order.", True),
        "points": Key(NUMBER, "The total without bonus, which the parts must add up to."),
        **POLICY_KEYS,
        "archive": Key(scalars.ZIP_NAME, "The zip that students download and hand in."),
        "repairs": Key(
            scalars.choice("nothing", "line", "diff"), "What a student sees of a repair."
        ),
        "python": Key(ListOf(scalars.VERSION), "`[3, 2]` also accepts Python 2."),
        "header": Key(HEADER, "What students must write at the top of their files."),
        **_rule_keys("assignment"),
        **_SHARED,
        **FOR_PARTS,
    },
)
