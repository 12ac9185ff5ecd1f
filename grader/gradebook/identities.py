"""Who the roster says that each hand-in is from. Stored findings keep only what it said itself."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from grader.intake.model import Person, Receipt
from grader.intake.roster_matching import identified
from grader.reports.folder import NeedsRegrade, ReportFolder
from grader.scoring.model import Judged

Identities = dict[str, tuple[Person, ...]]  # by ID, for the hand-ins that match the roster


def identities_of(
    roster: Sequence[Person], folder: ReportFolder, new: Iterable[Receipt] = ()
) -> Identities:
    """Of the whole class: the `new` hand-ins, and the others that `folder` holds."""
    if not roster:
        return {}
    receipts = {receipt.id: receipt for receipt in new}
    for id in folder.ids() - receipts.keys():
        with contextlib.suppress(NeedsRegrade):
            receipts[id] = folder.load(id).judged.receipt
    found = identified(roster, [receipts[id] for id in sorted(receipts)])
    return {one.id: one.people for one in found if one.people_as_given is not None}


def with_identity(judged: Judged, identities: Mapping[str, tuple[Person, ...]]) -> Judged:
    receipt = judged.receipt.as_given()
    if people := identities.get(receipt.id):
        receipt = replace(receipt, people=people, people_as_given=receipt.people)
    return replace(judged, receipt=receipt)
