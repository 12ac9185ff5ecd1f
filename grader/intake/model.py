"""What was handed in, by whom and when."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from grader.spec.policy import Form

System = Literal["autolab", "gradescope", "canvas", "moodle", "blackboard", "brightspace"]


@dataclass(frozen=True)
class Person:
    """A student, as far as the download or the roster tells."""

    name: str = ""
    email: str = ""
    username: str = ""
    student_id: str = ""  # the school's number
    system_id: str = ""  # the course system's own number
    github: str = ""  # their name on a git host, which may be someone else's username at school


@dataclass(frozen=True)
class Receipt:
    """Everything about a hand-in but its files."""

    id: str  # unique in the class, even without case, and safe as a folder name
    people: tuple[Person, ...] = ()
    system: System | None = None
    origin: str = ""  # the entry's name in the folder or download
    form: Form = "folder"  # "folder" too when a course system has unpacked the upload
    time: datetime | None = None  # the course system's, never a file's
    marked_late: bool = False  # the system says that it is late, but not by how much
    other_times: tuple[datetime, ...] = ()  # of the attempts that were passed over
    notes: tuple[str, ...] = ()  # for the student
    refusal: str = ""  # why it could not be read
    # What the hand-in itself said of its people, where a roster has since completed `people`.
    people_as_given: tuple[Person, ...] | None = None

    def as_given(self) -> "Receipt":
        """Without what a roster has added."""
        if self.people_as_given is None:
            return self
        return replace(self, people=self.people_as_given, people_as_given=None)

    @property
    def attempts(self) -> tuple[datetime, ...]:
        """Their times, the graded one's first, if there were several to choose from."""
        return (self.time, *self.other_times) if self.time and self.other_times else ()


@dataclass(frozen=True)
class Submission:
    receipt: Receipt
    files: dict[str, bytes] = field(default_factory=dict)  # by relative path, with "/"
    # For a file that the course system renamed: the name that the student may have given it,
    # or "" where that name is lost.
    given_names: dict[str, str] = field(default_factory=dict)


def is_late(time: datetime | None, due: datetime | None) -> bool:
    """The whole minute of the deadline is on time, and so is an unknown time."""
    if time is None or due is None:
        return False
    end = due.replace(second=0, microsecond=0).timestamp() + 60
    return time.timestamp() >= end  # as instants: within one zone, datetimes compare wall clocks
