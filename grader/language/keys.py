"""Every key of the spec language. This one table drives the loader and the JSON Schema."""

from grader.language.policy import POLICY_KEYS
from grader.spec import scalars, snippets
from grader.spec.scalars import COST, COUNT, FILE_NAME, NAME, NUMBER, TEXT, TRUTH, choice
from grader.spec.shapes import Block, Expression, Key, ListOf, Located, MapOf, Record, Scalar
from grader.spec.transcripts import parse_transcript

_STRING = {"type": "string"}
_PYTHON = {"type": ["string", "number", "boolean", "array"]}
_EXPRESSION = Expression("a Python expression", snippets.expression, _PYTHON)
_LOOP = Scalar("`NAMES in EXPRESSION`", snippets.loop, {**_STRING, "pattern": r"\sin\s"})
_SIGNATURES = ListOf(Scalar("a function with its parameters' types", snippets.signature, _STRING))
_ORDER = choice("fixed", "any", "any-nested")
_USE = Key(TEXT, "A method, a built-in, a module's function, `import MODULE` or a construct.", True)
_OWN_COST = Key(COST, "What breaking this rule costs, in place of the part's `cost`.")

LIMITS = Record(
    "set of limits",
    {
        "steps": Key(COUNT, "Loop turns and function calls that any case may take."),
        "slowdown": Key(COUNT, "A case may also take this many times the reference's steps."),
        "load_steps": Key(COUNT, "Steps for each top-level statement."),
        "seconds": Key(scalars.POSITIVE, "Processor time for a case."),
        "memory": Key(COUNT, "Megabytes of memory."),
        "output": Key(COUNT, "Characters that a case may print."),
    },
)

# Keys that a part takes from its problem or the assignment.
FOR_PARTS = {
    "cost": Key(COST, "What a broken design rule costs. Default: 50%."),
    "limits": Key(LIMITS, "Limits on steps, time, memory and output."),
    "unchanged": Key(scalars.COST_OR_FALSE, "The cost of changing a case's variables."),
    "follow_through": Key(TRUTH, "A test that fails only through a wrong helper keeps its points."),
}

# Keys that a test takes from its part.
FOR_TESTS = {
    "call": Key(_EXPRESSION, "Run in the student's module, and compared with the reference's."),
    "domain": Key(_EXPRESSION, "True of every allowed input. Failures are shrunk within it."),
    "highlight": Key(_EXPRESSION, "The (row, column) cells to mark in the failing input's grid."),
    "order": Key(_ORDER, "Whether the order of a list or tuple matters."),
    "tolerance": Key(scalars.MARGIN, "How far a float may be off."),
    "limits": FOR_PARTS["limits"],
}

TEST = Record(
    "test",
    {
        **FOR_TESTS,
        "for": Key(_LOOP, "`NAMES in EXPRESSION`: one case for each item."),
        "transcript": Key(
            Block("a session in doctest syntax", parse_transcript, {**_STRING, "pattern": ">>> "}),
            "In place of `call`: a session in doctest syntax.",
        ),
        "name": Key(TEXT, "What reports call the test."),
        "show": Key(choice("public", "graded", "secret"), "How much of the test students see."),
        "weight": Key(NUMBER, "The test's share of the part's points. Default: 1."),
        "hint": Key(TEXT, "Shown when the test fails."),
        "input": Key(
            Expression("a Python expression", snippets.typed_input, _PYTHON),
            "What is typed: an expression for a string or a list of lines.",
        ),
        "compare": Key(choice("value", "output", "both"), "What must match the reference's."),
        "raises": Key(
            scalars.EXCEPTION, "Where the reference raises this, the student's code must."
        ),
        "check": Key(
            Expression("a Python expression", snippets.validator, _PYTHON),
            "Replaces the comparison. Sees `result`, `output`, `expected`.",
        ),
    },
)

FORBID = Record("rule", {"use": _USE, "cost": _OWN_COST}, short="use")

REQUIRE = Record(
    "rule",
    {
        "use": _USE,
        "before": Key(TEXT, "Another use, which must come after this one."),
        "on": Key(_EXPRESSION, "The items that the object or the first argument must hold."),
        "cost": _OWN_COST,
    },
    short="use",
)

HELPER = Record(
    "helper",
    {
        "call": Key(
            Scalar("a function's name or a call", snippets.helper_call, _STRING),
            "The helper's name, a call of it, or a call followed by `for`.",
        ),
        "returns": Key(_EXPRESSION, "In place of `call`: the items that some helper must produce."),
        "order": Key(_ORDER, "Whether the order of a list's items matters. Default: any."),
        "cost": _OWN_COST,
    },
    short="call",
)

NAMES = Record(
    "rule",
    {
        "vague": Key(ListOf(NAME), "The names that say nothing, in place of the usual ones."),
        "cost": Key(COST, "What a vague name costs. Default: note."),
    },
    short="cost",
)

ABSTRACT = Record(
    "abstract data type",
    {
        "name": Key(NAME, "The type's name, as the signatures use it.", True),
        "constructors": Key(_SIGNATURES, "The functions that make one: `make(int, int)`.", True),
        "selectors": Key(ListOf(NAME), "The functions that may look inside one.", True),
        "users": Key(_SIGNATURES, "Functions that take one, with each parameter's type."),
        "exempt": Key(ListOf(NAME, may_be_empty=True), "Functions whose misuse does not count."),
    },
)

MANUAL = Record(
    "manual part",
    {
        "answer": Key(
            choice("comment", "function", "additions", "file", true="file", false=False),
            "Where the answer stands: `comment`, `function`, `additions` or `file`.",
            True,
        ),
        "question": Key(TEXT, "Shown to the marker."),
        "placeholder": Key(scalars.PATTERN, "A regular expression for a line that is no answer."),
        "optional": Key(TRUTH, "Scores 0 until staff award it, and never counts as waiting."),
    },
    short="answer",
)

RULES = {
    "forbid": Key(ListOf(FORBID, may_be_empty=True), "What the code must not use."),
    "require": Key(ListOf(REQUIRE, may_be_empty=True), "What the code must use."),
    "helpers": Key(ListOf(HELPER, may_be_empty=True), "Own functions that must be relied on."),
    "probe": Key(_LOOP, "A `for` that gives the cases on which `helpers` and `on` are observed."),
    "names": Key(NAMES, "The cost of helpers whose names say nothing."),
    "abstract": Key(ABSTRACT, "An abstract data type that the functions must respect."),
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
        **RULES,
    },
)

PROBLEM = Record(
    "problem",
    {
        "file": Key(ListOf(FILE_NAME), "The student's file, or names that are all right.", True),
        "parts": Key(MapOf(scalars.PART_ID, PART), "Each part's id and its keys.", True),
        "anywhere": Key(TRUTH, "The functions may be in any file, at no cost."),
        "sequence": Key(COST, "The cost of functions that do not stand in the spec's order."),
        **FOR_PARTS,
    },
)

HEADER = Record(
    "header",
    {
        "fields": Key(
            MapOf(Scalar("a field's name", str.strip, _STRING), scalars.PATTERN_WITH_GROUP),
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
        "problems": Key(ListOf(Located(FILE_NAME)), "The problem files, in order.", True),
        "points": Key(NUMBER, "The total without bonus, which the parts must add up to."),
        **POLICY_KEYS,
        "archive": Key(scalars.ZIP_NAME, "The zip that students download and hand in."),
        "python": Key(ListOf(scalars.VERSION), "`[3, 2]` also accepts Python 2."),
        "header": Key(HEADER, "What students must write at the top of their files."),
        **FOR_PARTS,
    },
)
