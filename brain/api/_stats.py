"""How memory is used, and what it costs."""

from brain.api._project import Project
from brain.reports import stats as _stats
from brain.reports.cost import Cost as Cost, Costly as Costly, MomentCost as MomentCost
from brain.reports.stats import Health as Health, Served as Served, Stats as Stats, Use as Use
from brain.work.feedback_narrowing import Noisy as Noisy


def stats(project: Project) -> Stats:
    """Report counts, health, use, cost and approval rates. This checks every active entry against the code."""
    return _stats.stats(project.places)
