"""What the judge asks of a worker. No request holds an expected value."""

from typing import Any, Literal, NamedTuple

# Which of the values that functions make are reported: none, lists and tuples, or all.
Products = Literal["", "sequences", "all"]
# A definition to which a rule is confined: its name, file, first line and last line.
Region = tuple[str, str, int, int]

COUNT_WORK = "<work>"  # among a program's uses, has it compiled so that its work can be counted


class Load(NamedTuple):
    """Load a program, and put the instruments in place."""

    main: str
    modules: dict[str, tuple[str, bytes]]  # by name: path and code
    python: int
    imported: bool  # False when the driver runs or imports the main module itself
    skip: set[tuple[str, int]]  # top-level statements that were halted before
    left_out: set[str]  # the roles of statements that are no longer tried
    steps: int
    seed: int
    functions: set[str]
    raw_io: bool  # the program may use descriptors 0 and 1 themselves
    uses: tuple[str, ...]  # all that any batch may watch
    regions: tuple[Region, ...]
    helpers: tuple[str, ...]
    answered: tuple[str, ...]
    abstract: dict[str, Any] | None


class Copy(NamedTuple):
    """Fork. The copy takes the requests that follow, on pipes of its own."""


class Call(NamedTuple):
    """All that a worker is told of a case."""

    variables: str | bytes  # see `grader.worker.variables`
    typed: str
    budget: int
    given: str = ""  # further inputs, for the driver


class Run(NamedTuple):
    """Run some cases, and write an outcome for each."""

    driver: str
    options: dict[str, Any]  # the driver's keyword arguments
    calls: list[tuple[Any, ...]]  # the fields of each `Call`
    seed: int
    output: int  # how much of it to keep; 0 for only the beginning
    copy_budget: int  # the items of huge lists that a case may copy; 0 for any number
    count_steps: bool
    unchanged: bool
    trace_change: bool
    probe: bool
    products: Products
    forced: str
    functions: set[str]
    uses: tuple[str, ...]  # to watch


_REQUESTS = {request.__name__: request for request in (Load, Copy, Run)}


def packed(request: Load | Copy | Run) -> tuple[Any, ...]:
    """The channel carries only built-in types."""
    return (type(request).__name__, *request)


def unpacked(message: tuple[Any, ...]) -> Load | Copy | Run:
    name, *fields = message
    request: Load | Copy | Run = _REQUESTS[name](*fields)
    return request
