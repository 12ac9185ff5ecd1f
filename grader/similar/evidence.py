"""What else two hand-ins have in common, and few others have. It is no part of the score."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.reports.mistakes import Mistake, MistakeGroup, group_mistakes
from grader.reports.rows import Row
from grader.similar.comparison import Comparison
from grader.similar.words import WrittenWords

_RARE_SHARE = 0.02  # of the class
_MOST_SHOWN = 8  # of each kind


@dataclass(frozen=True)
class Shared:
    text: str
    others: int  # how many hand-ins besides the pair have it


@dataclass(frozen=True)
class OtherEvidence:
    wrong_answers: tuple[Shared, ...]
    comments: tuple[Shared, ...]
    names: tuple[Shared, ...]


class ClassEvidence:
    def __init__(self, comparison: Comparison, rows: Sequence[Row]) -> None:
        size = len(comparison.works)
        # In a class of three, what all three have is not rare.
        self._most_holders = max(2, min(3, size // 2), int(_RARE_SHARE * size))
        self._not_chosen = comparison.starter_words
        self._assigned = set(comparison.reader.assignment.functions)
        self._holders: Counter[int] = Counter()
        for profile in comparison.profiles:
            self._holders.update(profile.words)
        self._mistakes: dict[str, list[MistakeGroup]] = defaultdict(list)
        wrong = {row.id: _wrong_answers(row) for row in rows}
        for group in reversed(group_mistakes(wrong)):
            if 2 <= len(group.students) <= self._most_holders:
                for student in group.students:
                    self._mistakes[student].append(group)

    def between(
        self, first: str, second: str, ours: WrittenWords, theirs: WrittenWords
    ) -> OtherEvidence:
        """For the hand-ins with these IDs and words."""
        groups = [group for group in self._mistakes.get(first, ()) if second in group.students]
        return OtherEvidence(
            tuple(Shared(group.title, len(group.students) - 2) for group in groups[:_MOST_SHOWN]),
            self._rare(ours.comments, theirs.comments),
            self._rare(ours.names, theirs.names),
        )

    def _rare(self, ours: Mapping[int, str], theirs: Mapping[int, str]) -> tuple[Shared, ...]:
        shared = [
            Shared(ours[digest], self._holders[digest] - 2)
            for digest in (ours.keys() & theirs.keys()) - self._not_chosen
            if self._holders[digest] <= self._most_holders and ours[digest] not in self._assigned
        ]
        shared.sort(key=lambda each: (each.others, -len(each.text), each.text))
        return tuple(shared[:_MOST_SHOWN])


def _wrong_answers(row: Row) -> list[Mistake]:
    """To count as the same here, code must fail the same cases and give the same wrong value."""
    return [
        replace(mistake, behaviour=f"{mistake.behaviour} {mistake.failure.actual}")
        for mistake in row.mistakes
        if mistake.failure.kind != "misuse"
    ]
