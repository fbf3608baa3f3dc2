"""Commitments that wait as one question, and are filed only once the user has picked among them."""

import json
import re
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from aldus_cli.features.capture.capture import context_of
from aldus_cli.features.capture.filing import Filing
from aldus_cli.features.records.questions import BATCH
from aldus_cli.model import records as r
from aldus_cli.model import repeat_words
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.recurrence import DATES
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec, evidence, inputs
from aldus_cli.store.changes import Changes
from aldus_cli.store.records import add, fresh
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.dates import Timing
from aldus_cli.text.reading import Part, Reading
from aldus_cli.text.voice import Voice

_ALL = r"(?i)all(?: of them)?|yes|every(?:thing| one)|全部|都要|是"
_NONE = r"(?i)none(?: of (?:them|these))?|no|not mine|nothing|都不要|不要|不是|没有|无"
_BUT = r"(?i)all (?:but|except) |除了"


class Offer(NamedTuple):
    input: str  # it holds the quote and nothing else
    part: Part


def ask(ws: Workspace, changes: Changes, offers: Sequence[Offer], name: str, *, private: bool) -> r.Question:
    say = ws.voice()
    if len(offers) == 1:
        text = say("Is this commitment from {name} yours? Answer yes or no.", name=name)
        others = {"none": say("Not mine")}
    else:
        text = say("Which commitments from {name} are yours? Answer all, none, or numbers such as 1,3.", name=name)
        others = {"all": say("All of them"), "none": say("None of these")}
    question = r.Question(
        kind=BATCH,
        text=text,
        options=(*(_label(offer.part, say) for offer in offers), *others.values()),
        values=(*map(_written, offers), *others),
        private=private,
    )
    question = add(changes, question, source=None, project=None)
    # Through these, forgetting a commitment reaches the question that lists it.
    for source in filter(None, (inputs.get(ws, uuid) for uuid in dict.fromkeys(offer.input for offer in offers))):
        evidence.cite(changes, question, source.uuid or "", "source", source.text)
    changes.about(question.uuid)
    return question


def offers_of(question: r.Question, ws: Workspace) -> list[Offer]:
    return [_offer(json.loads(value), ws) for value in _offered(question)]


def _offered(question: r.Question) -> list[str]:
    return [value for value in question.values if value not in ("all", "none")]


def dates_of(part: Part) -> tuple[object, ...]:
    return tuple(codec.stored(getattr(part.timing, name, None)) for name in (*DATES, "minutes", "repeat"))


def settle(ws: Workspace, changes: Changes, question: r.Question, choice: str) -> list[r.Commitment]:
    """Returns the commitments that were filed, or that were there already."""
    offers, verb = offers_of(question, ws), changes.verb
    records: list[r.Record] = []
    for offer in (offers[number - 1] for number in _picked(question, choice)):
        if source := inputs.get(ws, offer.input):
            reading = Reading((offer.part._replace(span=(0, len(source.text))),))
            filed = Filing(ws, source, context_of(ws, source), changes).file(reading)
            records += [*filed.source, *filed.repeat]
    changes.verb = verb
    return fresh(ws, [record for record in records if isinstance(record, r.Commitment)])


def _picked(question: r.Question, choice: str) -> list[int]:
    count = len(_offered(question))
    everything = list(range(1, count + 1))
    choice = str(question.options.index(choice) + 1) if choice in question.options else choice
    value = {str(number): value for number, value in enumerate(question.values, 1)}.get(choice)
    if re.fullmatch(_ALL, choice) or value == "all":
        return everything
    if re.fullmatch(_NONE, choice) or value == "none":
        return []
    but = re.match(_BUT, choice)
    numbers: set[int] = set()
    for word in re.split(r"(?:[\s,，、和]|and)+", choice[but.end() if but else 0 :].strip(" ,")):
        ends = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", word)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= count:
            answers = "yes or no" if count == 1 else f"all, none, or numbers from 1 to {count}"
            raise InvalidInput(f"“{excerpt(choice)}” does not pick from question {question.id}. Answer {answers}.")
        numbers.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return [number for number in everything if (number in numbers) != bool(but)]


def _label(part: Part, say: Voice) -> str:
    timing = part.timing or Timing()
    dates = [
        say.window(timing.window_start, timing.window_end),
        say("by {when}", when=say.due(timing.deadline)) if timing.deadline else "",
        repeat_words.beside_date(timing.repeat, say.language) if timing.repeat else "",
    ]
    when = ", ".join(filter(None, dates))
    return excerpt(part.text, 120) + (f" ({when})" if when else "")


def _written(offer: Offer) -> str:
    """Its dates are fixed now, so that "Friday" means the same however late the answer comes."""
    part = offer.part
    held = [part.waiting_on, codec.stored(part.snoozed_until), part.depends]
    fields = [offer.input, part.text, part.project, part.tags, part.importance, *dates_of(part)]
    more = [codec.stored(part.alarms), part.travel, part.travel_back, part.zone, codec.stored(part.follow_up)]
    if part.kind != r.CommitmentKind.TASK or part.alarms or part.follow_up:
        held += [part.kind, *more]
    return codec.as_json([*fields, *held] if any(held) else fields)


def _offer(fields: list[Any], ws: Workspace) -> Offer:
    source, title, project, tags, importance, *dates, minutes, repeat = fields[:10]
    person, wakes, depends = fields[10:13] or (None, None, ())
    kind = r.CommitmentKind(fields[13]) if fields[13:] else r.CommitmentKind.TASK
    whens: dict[str, Any] = {name: codec.optional_when(when, ws.zone) for name, when in zip(DATES, dates, strict=True)}
    timing = Timing(**whens, minutes=minutes, repeat=codec.repeat(repeat) if repeat else None)
    part = Part(r.RecordType.COMMITMENT, title, (0, 0), timing, project=project, tags=tuple(tags))
    part = part._replace(waiting_on=person, snoozed_until=wakes and date.fromisoformat(wakes), depends=tuple(depends))
    if fields[14:]:
        alarms, travel, back, zone, follow_up = fields[14:19]
        part = part._replace(alarms=codec.alarms(alarms), follow_up=codec.optional_day(follow_up))
        part = part._replace(travel=travel, travel_back=back, zone=zone)
    return Offer(source, part._replace(importance=importance, kind=kind))
