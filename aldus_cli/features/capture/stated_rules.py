"""A rule about the user's time is a memory, even when it is worded like a task or a remark."""

import re

from aldus_cli.model.records import Actor, MemoryKind, RecordType
from aldus_cli.store.inputs import Input
from aldus_cli.text.reading import Context, Part, Reading

_LONGEST = 200
# Both must be found before the reader of rules is loaded, which an everyday capture should not wait for.
_STANDING = (
    r"(?:day|morning|afternoon|evening|weekend|meeting|call|hour)s\b|\b(?:i|my|is|no|every|each|always|usually|nothing)\b"
    r"|我|每|一般|通常|之间|会后|完会|时间|小时|深度"
)
_OF_TIME = (
    r"\b(?:work\w*|hours|leave|stop|finish|start|off|lunch|meetings|calls|nothing|anything|free|door|home|focus)\b"
    r"|午[饭休餐]|[上下]班|工作|休息|安排|会议|[开完个]会|走|朝"
)


def with_rule(reading: Reading, source: Input, context: Context) -> Reading:
    """ "Lunch is at 1" and "15 minutes between meetings" would otherwise be filed and change nothing."""
    text = source.text.strip()
    is_free = source.actor == Actor.USER and not (source.stated_type or source.stated_kind or context.literal)
    if not is_free or len(reading.parts) != 1 or len(text) > _LONGEST or re.match(r"[^\d:：]+[:：]", text):
        return reading
    [part], lower = reading.parts, text.lower()
    if (
        part.type == RecordType.MEMORY
        or part.taught
        or not (re.search(_OF_TIME, lower) and re.search(_STANDING, lower))
    ):
        return reading
    from aldus_cli.text.claims.vocabulary import sections
    from aldus_cli.text.constraints import read_constraint

    said = read_constraint(text, context.conventions)
    # "Call mum on Sundays" and "gym at 6 on Mondays" are things to do.
    if said is None or said.purpose == "routine":
        return reading
    is_remark = part.type == RecordType.THOUGHT and said.activity <= sections("activities").keys()
    if said.activity and not (is_remark or (said.activity == {"focus"} and not part.timing)):
        return reading
    if not (said.activity or said.hard or said.purpose != "limit"):
        return reading
    span = (start := source.text.index(text), start + len(text))
    rule = Part(RecordType.MEMORY, text, span, memory_kind=MemoryKind.CONSTRAINT, project=part.project, confidence=0.9)
    return Reading((rule,), reading.times)
