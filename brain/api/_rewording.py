"""An agent's new words for waiting candidates. It is apart from `_review` because `Revision` loads pydantic."""

from collections.abc import Iterable, Mapping
from typing import Any

from brain.api._project import Project
from brain.api._writing import transaction
from brain.review import rewording
from brain.review.revision import Revision as Revision, Wording as Wording
from brain.review.rewording import Revised as Revised


def revise_for_agent(project: Project, revisions: Iterable[Revision | Mapping[str, Any]]) -> Revised:
    """Reword, merge or split waiting candidates, or recommend their dismissal. A person still decides each."""
    with transaction(project) as txn:
        return rewording.apply_all(txn, revisions)
