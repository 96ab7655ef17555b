"""Commands that report how things stand."""

import typer

from brain import api
from brain.cli import output, reads
from brain.cli.options import AllProjects, Form
from brain.views import status as views


def status(form: Form = "text") -> None:
    """Show how things stand, and what to do next."""
    reads.status(form)


def stats(form: Form = "text") -> None:
    """Show counts and health, and what was served, why and at what cost."""
    output.report(api.stats(api.open_project()), form, views.stats)


def doctor(all_projects: AllProjects = False, form: Form = "text") -> None:
    """Find what is wrong with the setup, and say how to mend it."""
    diagnosis = api.doctor_all_projects() if all_projects else api.doctor(api.open_project())
    output.report(diagnosis, form, views.doctor)
    raise typer.Exit(not diagnosis.ok)
