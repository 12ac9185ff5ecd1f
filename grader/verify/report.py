"""A verification as text for the terminal, and as outcomes for CI."""

import textwrap
from collections.abc import Iterator

import click

from grader.ci.outcomes import Outcome
from grader.reports.wording import counted, printable, shortened
from grader.verify.model import Check, Finding, State, Verification, place_text
from grader.verify.mutant_checks import EQUIVALENT

# What each check is to show, and of what.
_CLAIMS: dict[Check, tuple[str, str]] = {
    "reference": ("The reference earns full marks", "part"),
    "starter": ("The starter earns nothing", "part"),
    "repeatable": ("Two runs agree", "comparison"),
    "fairness": ("Tests ask only what they say", "part"),
    "limits": ("Limits keep an endless loop short", "part"),
    "variants": ("Variants get their declared verdicts", "variant"),
    "validators": ("Validators refuse wrong answers", "validator"),
    "constants": ("A constant answer earns nothing", "part"),
    "mutants": ("The tests catch mutants of the reference", "mutant"),
}
_LABELS: dict[State, tuple[str, str]] = {
    "failed": ("FAILED", "red"),
    "warning": ("warning", "yellow"),
    "passed": ("ok", "green"),
}


_ABOUT_MUTANTS = (
    "A mutant is a copy of your reference with one small change, such as a student might make.\n"
    "  Those below keep full marks. Each shows a gap in the tests, unless its code is still right."
)


def show_verification(verification: Verification) -> None:
    fair = [each for each in verification.findings if each.check == "fairness"]
    for remark in dict.fromkeys(each.message for each in fair if each.state == "passed"):
        if remark:
            click.echo(f"{click.style('note', bold=True)} {printable(remark)}\n")
    if any(finding.check == "mutants" and finding.heading for finding in verification.findings):
        click.echo(f"{click.style('note', bold=True)} {_ABOUT_MUTANTS}\n")
    for state in ("warning", "failed"):  # the gravest last, where the eye lands
        for finding in verification.findings:
            if finding.state == state:
                _show_finding(finding)
    click.secho(printable(verification.assignment), bold=True)
    for line in _summary(verification):
        click.echo(f"  {line}")
    click.echo()


def outcomes(verification: Verification, *, strict: bool) -> Iterator[Outcome]:
    for finding in verification.findings:
        failed = finding.state == "failed" or (strict and finding.state == "warning")
        heading = f"{finding.heading[0].upper()}{finding.heading[1:]}." if finding.heading else ""
        yield Outcome(
            f"{verification.assignment}.{finding.check}",
            finding.subject,
            "failed" if failed else "skipped" if finding.state == "warning" else "passed",
            finding.message,
            f"{heading}\n{finding.message}\n{finding.detail}".strip(),
            finding.place.file if finding.place else "",
            finding.place.line if finding.place else 0,
            finding.cell,
        )


def _show_finding(finding: Finding) -> None:
    label, colour = _LABELS[finding.state]
    about = f"{finding.check}: {finding.heading or shortened(finding.subject, 70)}"
    where = f" ({place_text(finding.place, finding.cell)})" if finding.place else ""
    click.echo(f"{click.style(label, fg=colour, bold=True)} {printable(about + where)}")
    click.echo(textwrap.indent(printable(f"{finding.message}\n{finding.detail}".strip()), "  "))
    click.echo()


def _summary(verification: Verification) -> Iterator[str]:
    for check, (claim, noun) in _CLAIMS.items():
        found = [finding for finding in verification.findings if finding.check == check]
        if not found:
            continue
        states = [finding.state for finding in found]
        label, colour = _LABELS[next(state for state in _LABELS if state in states)]
        tally = f"{states.count('passed'):,} of {counted(len(found), noun)}"
        if recorded := sum(finding.message.startswith(EQUIVALENT) for finding in found):
            tally += f", {recorded} of them recorded as equivalent"
        yield f"{click.style(label.ljust(7), fg=colour)}  {claim}: {tally}"
    if not verification.finished:
        yield "The other checks need a reference that passes, the same on every run."
