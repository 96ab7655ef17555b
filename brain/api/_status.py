"""How this clone stands."""

from brain.api._project import Project
from brain.reports import status as _status
from brain.reports.status import ApprovalRate as ApprovalRate, StatusReport as StatusReport


def status(project: Project) -> StatusReport:
    """Report the preset, the hooks' health, the counts of entries and candidates, and the next thing to do."""
    return _status.status(project.places)
