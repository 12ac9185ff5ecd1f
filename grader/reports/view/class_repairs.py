"""The class's repairs: who is nearly right, and who needs the same change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.repairs import Repair
from grader.reports import wording
from grader.reports.rows import Row
from grader.reports.view.links import StudentLink
from grader.reports.view.repairs import DiffLine, diff_of

_NEAR_MISS = 3  # tokens
_MOST_GROUPS, _MOST_EXAMPLES = 50, 200
_Members = list[tuple[StudentLink, Repair]]


class RepairExample(NamedTuple):
    student: StudentLink
    diff: tuple[DiffLine, ...]


class RepairGroup(NamedTuple):
    title: str
    students: tuple[StudentLink, ...]
    examples: tuple[RepairExample, ...]  # of the first of them


def near_misses(rows: Sequence[Row], links: Mapping[str, StudentLink]) -> tuple[RepairGroup, ...]:
    """By part, with the nearest first."""
    by_part: dict[str, _Members] = defaultdict(list)
    for row in rows:
        for repair in row.repairs:
            if repair.tokens <= _NEAR_MISS:
                by_part[repair.part].append((links[row.id], repair))
    for members in by_part.values():
        members.sort(key=lambda member: member[1].tokens)
    return tuple(
        _group(f"`{part}`", members, _MOST_EXAMPLES)
        for part, members in sorted(by_part.items(), key=lambda item: -len(item[1]))
    )


def same_repairs(rows: Sequence[Row], links: Mapping[str, StudentLink]) -> tuple[RepairGroup, ...]:
    """The largest groups first."""
    alike: dict[tuple[str, str], _Members] = defaultdict(list)
    for row in rows:
        for repair in row.repairs:
            alike[repair.part, repair.pattern].append((links[row.id], repair))
    groups = []
    for members in sorted(alike.values(), key=len, reverse=True)[:_MOST_GROUPS]:
        repair = members[0][1]
        if len(members) > 1:
            title = f"`{repair.part}`: a change of {wording.counted(repair.tokens, 'token')}"
            groups.append(_group(title, members, 1))
    return tuple(groups)


def _group(title: str, members: _Members, shown: int) -> RepairGroup:
    examples = [RepairExample(link, diff_of(repair)) for link, repair in members[:shown]]
    return RepairGroup(title, tuple(link for link, _ in members), tuple(examples))
