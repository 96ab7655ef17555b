"""A task's bundle of memory together with the skills that it calls for."""

from dataclasses import dataclass, field, replace

from brain.api import serving
from brain.api.project import Project, several
from brain.api.serving import Paths
from brain.recall import routing
from brain.recall.conversation import Answer
from brain.recall.routing import SkillPlan
from brain.store.index import Index


@dataclass(frozen=True)
class Route(Answer):
    skills: SkillPlan = field(default_factory=SkillPlan)


def skill_plan(project: Project, *, task: str = "", paths: Paths = ()) -> SkillPlan:
    """What the preference entries say about a task."""
    project.places.check()
    with Index(project.places) as index:
        return routing.plan(index.load(index.served(kind="preference")), task, serving.inside_paths(project, paths, []))


def _with_skills(answer: Answer, skills: SkillPlan) -> Route:
    told = (
        ["## Skills", *(f"- {line}" for line in skills.lines())] if skills.lines() and answer.action != "skip" else []
    )
    return replace(Route(**vars(answer), skills=skills), context="\n".join(filter(None, [answer.context, *told])))


def start(
    project: Project,
    *,
    task: str = "",
    paths: Paths = (),
    session: str | None = None,
    budget: int | None = None,
    host: str | None = None,
) -> Route:
    """Begin a task: `conversation_start`, with the skill plan."""
    paths = several(paths)
    answer = serving.conversation_start(project, task=task, paths=paths, session=session, budget=budget, host=host)
    return _with_skills(answer, skill_plan(project, task=task, paths=paths))


def route(
    project: Project, *, task: str = "", paths: Paths = (), budget: int | None = None, host: str | None = None
) -> Route:
    """The same, outside any session."""
    paths = several(paths)
    answer = serving.inject(project, task=task, paths=paths, budget=budget, host=host)
    return _with_skills(answer, skill_plan(project, task=task, paths=paths))
