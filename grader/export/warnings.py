"""What staff should know before they upload, gathered by cause."""

from grader.scoring.model import Grade


class Warnings:
    def __init__(self) -> None:
        self._named: dict[str, dict[str, None]] = {}

    def add(self, cause: str, whom: str = "") -> None:
        self._named.setdefault(cause, {})[whom] = None

    def about(self, grade: Grade) -> None:
        """Why a grade that is being exported may not be final."""
        receipt = grade.judged.receipt
        if grade.status == "rejected":
            self.add(f"{'Unreadable' if receipt.refusal else 'Rejected'}, so given 0", grade.id)
        elif grade.waiting:
            self.add("Still waiting for a marker (`grader review`), so not final", grade.id)
        if grade.stale_mark or any(graded.stale_mark for graded in grade.parts):
            self.add("The work has changed since it was marked (`grader review`)", grade.id)

    def lines(self) -> tuple[str, ...]:
        return tuple(
            f"{cause}." if "" in names else f"{cause} ({len(names)}): {'; '.join(names)}"
            for cause, names in self._named.items()
        )
