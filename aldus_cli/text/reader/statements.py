"""A paragraph as the things it says, each with its verdict and what it shares with its neighbours."""

from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.reader.classifier import WORK
from aldus_cli.text.reader.layout import sentences
from aldus_cli.text.reader.marks import Mark, find_prefix
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.verdicts import Verdict, as_stated, divided
from aldus_cli.text.reading import Context, Intent
from aldus_cli.text.words import Word


class Statement(NamedTuple):
    passage: Passage
    verdict: Verdict
    prefix: str = ""
    shared_times: tuple[TimeMention, ...] = ()  # said once for several, as in "tomorrow do this and do that"
    shared_marks: tuple[Mark, ...] = ()
    shared_verb: str = ""  # "call " in "call Sam Monday and Priya Tuesday"


def statements(paragraph: Passage, context: Context, *, listed: bool) -> list[Statement]:
    """A sentence with a prefix of its own stands apart, and the model divides the rest."""
    found: list[Statement] = []
    start = paragraph.start
    for sentence in sentences(paragraph):
        prefix = find_prefix(sentence.source, sentence.start)
        if prefix and prefix.end < sentence.end:
            found += (
                _judged(paragraph.between(start, sentence.start), context, listed) if start < sentence.start else []
            )
            said, start = sentence.between(prefix.end, sentence.end), sentence.end
            found.append(Statement(said, as_stated(prefix.type, said, context), prefix.word))
    return found + (_judged(paragraph.between(start, paragraph.end), context, listed) if start < paragraph.end else [])


def stated_as(kind: RecordType, passage: Passage, context: Context, prefix: str) -> list[Statement]:
    """What the user has given a type is one thing, but for a list with commas after "todo:"."""
    is_list = kind == RecordType.COMMITMENT and prefix and passage.text.count(",") > 1
    items = [item for item, _ in divided(passage, context, allowed=WORK)] if is_list else [passage]
    return [Statement(item, as_stated(kind, item, context), prefix, (), passage.marks[:8]) for item in items]


def _judged(paragraph: Passage, context: Context, listed: bool) -> list[Statement]:
    found: list[Statement] = []
    chosen = divided(paragraph, context, listed=listed)
    whole = iter(sentences(paragraph) if len(chosen) > 1 else [paragraph])
    sentence, opening = next(whole), chosen[0][0]
    leading: tuple[TimeMention, ...] = ()
    for passage, verdict in chosen:
        while passage.start >= sentence.end and (following := next(whole, None)):
            sentence, opening, leading = following, passage, ()
        if found and _goes_on(found[-1].verdict, verdict):
            found[-1] = found[-1]._replace(passage=paragraph.between(found[-1].passage.start, passage.end))
            continue
        verb = _gapped_verb(opening, passage) if opening is not passage else ""
        found.append(Statement(passage, found[-1].verdict if verb else verdict, "", leading, sentence.marks[:8], verb))
        leading = _leading_time(passage, leading) or (() if passage.is_dated else leading)
    return found


def _goes_on(first: Verdict, second: Verdict) -> bool:
    """More of the same thought, or the same news of the same work."""
    is_same = (first.intent, first.target) == (second.intent, second.target)
    return is_same and (bool(first.target) or (first.intent == Intent.THOUGHT and not second.in_doubt))


def _gapped_verb(first: Passage, clause: Passage) -> str:
    def is_name(words: list[Word]) -> bool:
        return len(words) == 1 and (first.source[words[0].start].isupper() or words[0].tag == "kin")

    if not first.content:
        return ""
    verb = first.content[0]
    return (
        f"{first.source[verb.start : verb.end]} "
        if verb.entry.is_verb and is_name(first.content[1:]) and is_name(clause.content)
        else ""
    )


def _leading_time(clause: Passage, earlier: tuple[TimeMention, ...]) -> tuple[TimeMention, ...]:
    """A day said before the verb holds for what follows, too."""
    time = next((time for time in clause.times if time.role in (Role.WINDOW, Role.DEADLINE)), None)
    if time is None or time.clock:
        return earlier
    before = (word for word in clause.content if word.start < time.span[0])
    is_lead_in = all(word.tag in ("subject", "polite", "modal", "object") or word.text == "remind" for word in before)
    return (time,) if is_lead_in else ()
