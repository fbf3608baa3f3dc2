"""A question as what it is about, what sort of record would answer it, and the days that it names."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from aldus_cli.features.search import query
from aldus_cli.model import records as r
from aldus_cli.model.times import TimeMention, day_of


class Sort(NamedTuple):
    cue: str  # words that ask for it. They frame the question, and a record that has them is no nearer an answer
    type: r.RecordType
    fits: Callable[[r.Record], bool] = lambda record: record.is_open


OPEN_WORK = Sort(
    r"\b(?:due|deadlines?|(?:need|have|got) to(?: do)?|to do|owe|(?<=my )(?:plans?|tasks?)|planned|scheduled)\b"
    r"|要做|待办|截止|到期",
    r.RecordType.COMMITMENT,
)
_SORTS = (
    Sort(r"\b(?:why|decided?|decisions?|cho[o]?se|chosen|agreed?|settled?)\b|为什么|决定", r.RecordType.DECISION),
    Sort(
        r"(?:(?<=did i )|(?<=did we )|(?<=have i )|(?<=have we ))(?:finish(?:ed)?|completed?|get done|done|do)\b"
        r"|完成了|做完了",
        r.RecordType.COMMITMENT,
        lambda record: getattr(record, "status", None) == r.Status.COMPLETED,
    ),
    OPEN_WORK,
    Sort(r"\b(?:who|prefers?|preferences?|(?<=i )like|favou?rite)\b|喜欢|是谁", r.RecordType.MEMORY),
    Sort(r"\b(?:ideas?|thoughts?)\b|想法", r.RecordType.THOUGHT),
)
_FRAMING = r"(?i)\b(?:know|remember|tell me|show me|remind me|say|said|going on|coming up|happening|next)\b|知道|记得"


class Inquiry(NamedTuple):
    topic: str  # empty where it asks only for a sort of record, or about some days
    sort: Sort | None
    periods: list[tuple[date, date]]


def read(question: str, mentions: Sequence[TimeMention]) -> Inquiry:
    dated = [one for one in mentions if one.start]
    periods = [(day_of(one.start), day_of(one.end or one.start)) for one in dated if one.start]
    rest = question
    for start, end in (one.span for one in dated):
        rest = rest[:start] + " " * (end - start) + rest[end:]
    sort = next((one for one in _SORTS if re.search(one.cue, rest, re.IGNORECASE)), None)
    rest = re.sub(_FRAMING, " ", re.sub(sort.cue, " ", rest, flags=re.IGNORECASE) if sort else rest)
    # A search favours what was written in a month or year that it names.
    written = [one.text for one in dated if query.parse(one.text).dates]
    return Inquiry(" ".join([rest, *written]) if query.has_a_subject(rest) else "", sort, periods)
