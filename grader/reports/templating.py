"""Draws HTML from the templates in templates/. Text is always escaped."""

from grader.reports.wording import printable


def load_templates() -> None:
    """Before forking, so that each process need not."""
    from grader.reports.template_engine import environment

    for template in environment().list_templates():
        environment().get_template(template)


def render(template: str, **variables: object) -> str:
    """Control codes and other invisible characters come out spelt, wherever they stood."""
    # Jinja2 is slow to import, and a run that draws no page should not pay for it.
    from markupsafe import Markup

    from grader.reports.template_engine import environment

    return Markup(printable(environment().get_template(template).render(variables)))
