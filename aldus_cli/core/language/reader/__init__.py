"""The offline reader."""

import re
from dataclasses import replace

from aldus_cli.core.domain.records import MemoryKind, RecordType
from aldus_cli.core.domain.times import Role
from aldus_cli.core.language.reading import Context, Reading, whole
from aldus_cli.core.language.times import find_times, timing_of

_VERBS = "book buy call clean draft email finish fix pay pick prepare read renew return review send sign submit write"


def read(text: str, context: Context) -> Reading:
    kind = context.stated_type or _type(text)
    part = whole(text, kind)
    times = () if context.literal else tuple(find_times(text, context.now, context.conventions))
    if kind == RecordType.MEMORY:
        part = replace(part, memory_kind=MemoryKind.PREFERENCE)
    if kind == RecordType.COMMITMENT and times:
        title = text
        for mention in reversed(times):
            if mention.role not in (Role.SUBJECT, Role.IMPOSSIBLE):
                title = title[: mention.span[0]].rstrip() + title[mention.span[1] :]
        part = replace(part, text=title.strip() or part.text, timing=timing_of(list(times), context.now))
    return Reading((part,), times)


def _type(text: str) -> RecordType:
    if re.match(r"\s*i prefer\b", text, re.IGNORECASE):
        return RecordType.MEMORY
    return RecordType.COMMITMENT if text.split()[0].lower() in _VERBS.split() else RecordType.THOUGHT
