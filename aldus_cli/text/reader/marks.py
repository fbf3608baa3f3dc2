"""What a user types to overrule the reader: a prefix for the type, +project and #tag."""

import re
from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import TimeMention

_PREFIXES = {
    RecordType.COMMITMENT: "todo|to do|to-do|todos|task|tasks|action|reminder|commitment|待办|任务|提醒|待辦",
    RecordType.THOUGHT: "note|notes|thought|idea|ideas|insight|observation|research|笔记|想法|备注|随想|灵感|筆記",
    RecordType.DECISION: "decided|decision|decisions|决定|决策|決定",
    RecordType.MEMORY: "remember|memory|rule|fact|preference|记住|记忆|规则|偏好|記住",
}
_TYPES = {word: kind for kind, names in _PREFIXES.items() for word in names.split("|")}
_PREFIX = re.compile(r"\s{0,80}([^\W\d][\w -]{1,11}?) ?[:：](?![:/])\s*")
# Taskwarrior's project:name and priority:H are marks too.
_MARK = re.compile(
    r"(?<![!-')-~])([+#]|pro(?:ject)?:|pri(?:ority)?:(?=[HMLhml]\b))"
    r"((?<!#)[^\W\d_][\w-]{0,99}(?:\.[\w-]{1,40}){1,4}|[^\W\d_][\w-]{0,99})(?![\w#+/@=-]|\.\w)"
)
_COLOUR = re.compile(r"(?=.*\d)[0-9a-f]{3,8}|([a-f])\1{2,5}", re.IGNORECASE)
# After one of these, a mark is also a word of the sentence: "post it in #general".
_GOVERNS = re.compile(r"(?:\b(?:in|on|to|for|the|about|of|from|with|a|an|into) |[在到给] ?)$", re.IGNORECASE)


class Mark(NamedTuple):
    sign: str
    name: str
    start: int
    end: int
    in_sentence: bool
    time: TimeMention | None = None

    @property
    def is_attribute(self) -> bool:
        """Such as due:friday, whose sign is its key."""
        return len(self.sign) > 1


class Prefix(NamedTuple):
    type: RecordType
    word: str
    end: int


def find_prefix(text: str, start: int = 0) -> Prefix | None:
    found = _PREFIX.match(text, start)
    if found and (word := found[1].lower()) in _TYPES:
        return Prefix(_TYPES[word], word, found.end())
    return None


def find_marks(text: str, start: int, end: int) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    matches = list(_MARK.finditer(text, start, end))
    # Whoever names the project as Taskwarrior does also means its tags by a plus.
    signs = {"pro": "+", "pri": "!", "+": "#" if any(found[1].startswith("pro") for found in matches) else "+"}
    for found in matches:
        sign = signs.get(found[1][:3], found[1])
        before = text[max(found.start() - 7, 0) : found.start()]
        # Between two Chinese words, a plus is more often "and".
        if not (sign == "#" and _COLOUR.fullmatch(found[2])) and not (
            found[1] == "+" and before[-1:].isalpha() and found.end() < end
        ):
            # A record has one project, so a second one straight after stays in its words.
            is_extra = sign == "+" and any(mark.sign == "+" and found.start() - mark.end < 3 for mark in marks[-2:])
            marks.append(Mark(sign, found[2], *found.span(), is_extra or bool(_GOVERNS.search(before))))
    return tuple(marks)
