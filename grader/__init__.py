"""An autograder for Python courses. `docs/python-api.md` describes the names in `__all__`."""

__version__ = "0.1.0"

__all__ = [
    "Assignment",
    "Grade",
    "GraderError",
    "SpecError",
    "UserError",
    "check",
    "load_assignment",
    "result_of",
]

# Every worker imports this file, so it imports nothing until asked: not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.api import Assignment, check, load_assignment, result_of
    from grader.errors import GraderError, SpecError, UserError
    from grader.scoring.model import Grade
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from grader import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
