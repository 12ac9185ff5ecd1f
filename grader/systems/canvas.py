"""Canvas: `NAME[_LATE]_USER_ATTACHMENT_FILE`, for the current attempt only."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.intake.layout import Layout, is_paperwork
from grader.intake.model import Person
from grader.intake.tree import Entry, Folder
from grader.systems.download import Owner, Piece, first_match

_REST = r"_(?:[1-9]\d*_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+){_REST}")
# A group's name may end in a number, as in team_2, so a longer number is tried first as the user.
_NAMED = [
    re.compile(rf"(?P<name>[^\sA-Z.@]*?)(?P<late>_LATE|-late)?_(?P<user>{user}){_REST}")
    for user in (r"[1-9]\d{2,}", r"[1-9]\d*")
]
_SUFFIX = re.compile(
    r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.tar)?\.[^.]+\Z|\Z)"
)


def read(entries: Sequence[Entry], layout: Layout) -> list[Piece]:
    """Nothing unless the signs are strong: ordinary names with dates in them can look like this."""
    pieces = [piece for entry in entries if (piece := _piece(entry))]
    if not pieces or 2 * len(pieces) < sum(not is_paperwork(entry) for entry in entries):
        return []
    if len({piece.owner.ids[0] for piece in pieces}) == 1:  # as in essay_2026_10_STUDENT.py
        uploads: dict[Owner, list[Entry]] = {}
        for piece in pieces:
            uploads.setdefault(piece.owner, []).extend(piece.uploads)
        if any(layout.is_packed_class(own, owner.ids[0]) for owner, own in uploads.items()):
            return []
    return pieces


def _piece(entry: Entry) -> Piece | None:
    match = first_match((_ANONYMOUS, *_NAMED), entry.name)
    if not match:
        return None
    name, user = match["name"], match["user"]
    if match.re is _ANONYMOUS:
        owner = Owner((f"anon-{user}",))
    else:
        owner = Owner((name or user, f"{name}-{user}"), (Person(name=name, system_id=user),))
    file = match["file"] or match["typed"]
    given, changes = _SUFFIX.subn("", file, count=1)
    return Piece(
        owner,
        entry.name,
        (replace(entry, name=file),),
        late=bool(match["late"]),
        given_name=given if changes else None,
        unpacked=isinstance(entry, Folder),
    )
