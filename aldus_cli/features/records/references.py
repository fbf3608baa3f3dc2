"""Which record a few words name, wherever an id would do."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from aldus_cli.features.commitments import repeats
from aldus_cli.features.records.sight import Sight
from aldus_cli.model.errors import Ambiguous, InvalidInput, NotFound, Refused
from aldus_cli.model.records import Commitment
from aldus_cli.model.text import excerpt
from aldus_cli.store import records, titles, visibility
from aldus_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from aldus_cli.text.references import Reference

Among = Literal[
    "open",
    "due",
    "started",
    "repeating",
    "held",
    "commitments",
    "closed",
    "thoughts",
    "decisions",
    "memories",
    "waiting memories",
    "goals",
    "questions",
    "current",
    "any",
]

_MEMORIES = ("active memories", "waiting memories")
_CURRENT = ("open", "thoughts", "decisions", *_MEMORIES)
_CLOSED = ("closed", "closed thoughts", "closed decisions")
_PAST = (*_CLOSED, "retired memories")
# What each is called, then the sets of `store.titles` to look in. A later group counts if no earlier one has a match.
_AMONG: dict[Among, tuple[str, *tuple[tuple[str, ...], ...]]] = {
    "open": ("open commitment", ("open",)),
    "due": ("open commitment", ("open",)),
    "started": ("open commitment", ("started",), ("open",)),
    "repeating": ("open commitment", ("repeating",), ("open",)),
    "held": ("open commitment", ("held",), ("open",)),
    "commitments": ("commitment", ("open",), ("closed",)),
    "closed": ("closed record", _CLOSED),
    "thoughts": ("open thought", ("thoughts",)),
    "decisions": ("standing decision", ("decisions",)),
    "memories": ("memory", _MEMORIES),
    "waiting memories": ("memory", ("waiting memories",), ("active memories",)),
    "goals": ("goal", ("goals",)),
    "questions": ("open question", ("questions",)),
    "current": ("open record", _CURRENT),
    "any": ("record", _CURRENT, _PAST),
}
_LONGEST = 500
_ALL, _LATEST = 2**62, 2000
_MOST_NEAR = 3


def number_of(ws: Workspace, id_or_words: int | str, among: Among) -> int:
    text = str(id_or_words).strip()
    if not re.fullmatch(r"#?[0-9]{1,30}", text):
        return resolve(ws, text, among)
    number = int(text.lstrip("#"))
    return (Sight(ws).get(number) if ws.is_veiled else records.get(ws, number)).id or 0


def resolve(ws: Workspace, words: str, among: Among) -> int:
    if found := matches(ws, words, among):
        if len(found) > 1:
            raise Ambiguous(excerpt(words), found)
        if among == "due":
            _refuse_if_just_closed(ws, found[0][0])
        return found[0][0]
    raise _not_found(ws, words, among)


def _refuse_if_just_closed(ws: Workspace, number: int) -> None:
    """`done gym` may be typed twice, and the second must not take tomorrow's."""
    [found] = records.get_all(ws, [number], Commitment)
    if found.series and found.series.first and not repeats.has_come(ws, found):
        raise Refused(f"“{excerpt(found.title)}” was closed today already. For the next one too, give its id: {number}")


def matches(ws: Workspace, words: str, among: Among) -> list[tuple[int, str]]:
    """The ids and titles that the words name best, of those that whoever asks may see."""
    if among not in _AMONG:
        raise InvalidInput(f"“{excerpt(among)}” is no set of records. Choose from: {', '.join(_AMONG)}.")
    reference = reference_of(words)
    for sets in _AMONG[among][1:]:
        if found := _best(ws, reference, sets):
            return found
    return []


def reference_of(words: str) -> "Reference":
    from aldus_cli.text.references import Reference

    if len(words) > _LONGEST or not (reference := Reference(words)):
        raise InvalidInput(f"Give an id, or words from a title in at most {_LONGEST} characters.")
    return reference


def _best(ws: Workspace, reference: "Reference", sets: Sequence[str]) -> list[tuple[int, str]]:
    known = _titles(ws, sets)
    found = [(number, known[number]) for number in reference.best(known)]
    if sets[0] == "closed":
        # Of a repeat's past occurrences the latest is meant, and it comes first.
        return list({title: (number, title) for number, title in reversed(found)}.values())[::-1]
    return found


def _titles(ws: Workspace, sets: Sequence[str]) -> dict[int, str]:
    found: dict[int, str] = {}
    for name in sets:
        found.update(titles.titles(ws, [name], _LATEST if name in _PAST else _ALL, "", None))
    audience = visibility.audience_of(ws.vault, ws.actor)
    seen = found.keys() if audience.sees_private else visibility.seen(ws.vault, audience, found)
    return {number: title for number, title in found.items() if number in seen}


def _not_found(ws: Workspace, words: str, among: Among) -> NotFound:
    (noun, *groups), reference = _AMONG[among], reference_of(words)
    missing = f"No {noun} matches “{excerpt(words)}”."
    others = _CURRENT if among == "closed" else ("closed", "open")
    if among != "any" and (elsewhere := _best(ws, reference, others)):
        number, title = elsewhere[0]
        return NotFound(f"{missing} There is {number}, “{excerpt(title)}”: aldus show {number}")
    known = _titles(ws, groups[0] if among in ("any", "commitments") else [name for sets in groups for name in sets])
    if near := reference.nearest(known)[:_MOST_NEAR]:
        return NotFound(f"{missing} Did you mean {' or '.join(f'{n}, “{excerpt(known[n])}”' for n in near)}?")
    return NotFound(f"{missing} `aldus list` shows the ids, and `aldus search` looks further.")
