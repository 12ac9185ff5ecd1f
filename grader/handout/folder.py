"""The files of a folder that a student works in."""

from collections.abc import Iterator

from grader.intake import limits, tree
from grader.intake.limits import Budget


def walk(folder: tree.Folder) -> Iterator[tuple[str, tree.Entry]]:
    """All but litter and Python environments, by path. Raises Refusal beyond a hand-in's limits."""
    budget = Budget()
    waiting = [("", folder)]
    for prefix, current in waiting:
        if prefix.count("/") >= limits.FOLDER_DEPTH:
            raise limits.too_deep()
        entries = tree.own_entries(current.entries())
        budget.count_entries(len(entries))
        for entry in entries:
            if isinstance(entry, tree.Folder):
                waiting.append((f"{prefix}{entry.name}/", entry))
            else:
                yield prefix + entry.name, entry
