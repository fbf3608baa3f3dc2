"""The records that bear on a question."""

from datetime import date

from aldus_cli.features.records.filters import between
from aldus_cli.features.search import inquiry
from aldus_cli.features.search.inquiry import Inquiry
from aldus_cli.features.search.reply import Reply
from aldus_cli.features.search.search import Searching
from aldus_cli.model import records as r
from aldus_cli.model.times import day_of
from aldus_cli.store import links
from aldus_cli.store.records import find, get, open_commitments
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import dates

_MOST_FOUND, _MOST_DATED, MOST_SHOWN = 16, 16, 5
_OF_THE_SORT, _ON_THE_DAYS = 1.6, 1.5
# Of the best score. With no model to weigh them, weaker records would pass for evidence.
_WORTH_SHOWING = 0.4


def closest(ws: Workspace, question: str) -> Reply:
    scored = _scored(ws, question)
    shown = [record for score, record in scored if score >= _WORTH_SHOWING * scored[0][0]]
    return Reply(question, None, (), tuple(shown[:MOST_SHOWN])) if shown else unanswered(ws, question)


def unanswered(ws: Workspace, question: str) -> Reply:
    """Only the subject is respelled, since the words that frame it need be in no record."""
    topic = " ".join(_read(ws, question).topic.split())
    mended = Searching(ws).respelled(topic) or topic
    meant = question
    for typed, word in zip(topic.split(), mended.split(), strict=True):
        meant = meant.replace(typed, word)
    return Reply(question, None, (), (), did_you_mean=meant if meant != question else None)


def evidence(ws: Workspace, question: str) -> list[r.Record]:
    """The best first."""
    return [record for _, record in _scored(ws, question)]


def _read(ws: Workspace, question: str) -> Inquiry:
    return inquiry.read(question, dates.find_times(question, ws.now(), ws.settings.conventions))


def _scored(ws: Workspace, question: str) -> list[tuple[float, r.Record]]:
    asked = _read(ws, question)
    words = asked.topic or ("" if asked.sort or asked.periods else question)
    hits = Searching(ws).search(words, _MOST_FOUND) if words else []
    found = {hit.id: (hit.score, get(ws, hit.id)) for hit in hits}
    scored = [(score * _fit(asked, record), record) for score, record in found.values()]
    # Words find no "what is due on Friday". Beside a subject that was found, such records are only background.
    if asked.periods or not words:
        score = min((one for one, _ in scored), default=1) * _WORTH_SHOWING / 2
        scored += [(score, one) for one in _of_the_sort(ws, asked) if one.id not in found][:_MOST_DATED]
    twins = links.came_from_decisions(ws.vault, (record for _, record in scored))
    return sorted((pair for pair in scored if pair[1].id not in twins), key=lambda pair: -pair[0])


def _fit(asked: Inquiry, record: r.Record) -> float:
    is_of_the_sort = asked.sort and record.type == asked.sort.type and asked.sort.fits(record)
    is_on_the_days = any(between(*period)(record) for period in asked.periods)
    return (_OF_THE_SORT if is_of_the_sort else 1) * (_ON_THE_DAYS if is_on_the_days else 1)


def _of_the_sort(ws: Workspace, asked: Inquiry) -> list[r.Record]:
    """Open work with the nearest deadline first, and anything else the latest first."""
    sort, tests = asked.sort or inquiry.OPEN_WORK, [between(*period) for period in asked.periods]
    records: list[r.Record]
    if sort is inquiry.OPEN_WORK:
        work = open_commitments(ws)
        records = [*sorted(work, key=lambda one: day_of(one.deadline or one.window_start or date.max))]
    else:
        records = find(ws, r.CLASSES[sort.type])[::-1]
    return [one for one in records if sort.fits(one) and (not tests or any(test(one) for test in tests))]
