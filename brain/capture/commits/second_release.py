"""The quotes that release 0.2.0 cut from a commit message, by which the decisions made under it are recognised.

It had no network, and the same linear models as today. So if those or the cutting change, what they are now must be
kept here, as `first_release` keeps 0.1.0's. `tests/capture/test_second_release.py` holds that.

Release 0.3.0 cut as today's does. But it scored otherwise, and so may have quoted a squashed message whole where we
take its parts, or the reverse. So those quotes are given too.
"""

from brain.capture.commits import gist, lessons, squashes
from brain.capture.commits.ruled_out import RuledOut
from brain.capture.commits.scoring.scorer import judge
from brain.capture.prose import boilerplate, statements, tables
from brain.capture.prose.lesson import Lesson


def quotes(text: str, lesson: Lesson) -> list[str]:
    """Every quote that it may have given for one of a message's lessons, where that can differ from today's."""
    if lesson.marked or isinstance(lesson, RuledOut):  # the network has no say in these
        return []
    subject, body = boilerplate.split(text)
    every_part = squashes.parts(body)
    parts = [one for one in every_part if not lesson.part or one.text == lesson.part]
    found = []
    for title, said in [(subject, body), *parts]:
        sentences = statements.of(said)
        without_tables = [one for one in sentences if not tables.is_flattened(one.text)]
        for read in [sentences] if without_tables == sentences else [sentences, without_tables]:
            for with_network in (False, True) if every_part else (False,):
                judged = judge(title, read, is_whole=with_network)
                found.append(gist.summarise(judged, lessons.kind_of(judged)).quote)
    return list(dict.fromkeys(filter(None, found)))
