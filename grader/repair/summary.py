"""What the terminal says of a class's repairs."""

import statistics
from collections import Counter
from collections.abc import Sequence

from grader.repair.classroom import StudentResult
from grader.reports.wording import counted
from grader.spec.model import AssignmentSpec


def summary(assignment: AssignmentSpec, results: Sequence[StudentResult]) -> list[str]:
    repairs = [repair for result in results for repair in result.mended.repairs]
    causes = [pair for result in results for pair in result.mended.unrepaired.items()]
    if not repairs and not causes:
        has_failed = any(result.error for result in results)
        return [] if has_failed else [f"{assignment.title}: there is nothing to repair."]
    lines = [
        f"{assignment.title}: repaired {len(repairs)} of "
        f"{counted(len(repairs) + len(causes), 'wrong part')} in {counted(len(results), 'hand-in')}"
    ]
    width = max(len(part.id) for part in assignment.tested_parts)
    for part in assignment.tested_parts:
        own = [repair for repair in repairs if repair.part == part.id]
        sizes = [repair.tokens for repair in own if repair.hunks]
        counts = []
        if sizes:
            median = counted(statistics.median_high(sizes), "token")
            counts.append(f"{len(sizes)} repaired (median {median})")
        if len(own) > len(sizes):
            counts.append(f"{len(own) - len(sizes)} mended through another part")
        left = Counter(cause for id, cause in causes if id == part.id)
        counts += [f"{count} {cause}" for cause, count in sorted(left.items())]
        if counts:
            lines.append(f"  {part.id:{width}}  {', '.join(counts)}")
    return lines
