"""The corpus as examples for the reader's model: each text with its life, and the statements that it must give."""

import random
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from aldus_cli.model.records import CommitmentKind
from aldus_cli.model.times import Conventions
from aldus_cli.text.lexicon import TASK_VERBS, THINGS
from aldus_cli.text.reader import division, matching
from aldus_cli.text.reader.classifier import MEMORIES, TARGETED, WORK
from aldus_cli.text.reader.layout import blocks, sentences
from aldus_cli.text.reader.marks import find_prefix
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context, Open
from aldus_cli.text.words import has_han, words
from eval.labels import labelled
from eval.situations import Json, Scene, listed, scenes

NOW = datetime(2026, 3, 11, 10, tzinfo=UTC)
_SENTENCE = 0.6  # their weight: they outnumber the situations, and hold more thoughts than a day does
NOTES = ("thought", "defect")
# The first of these keys that a pattern has says what happened to the work.
_CHANGES = {
    "note": "steps",
    "reminds": "remind",
    "worked_minutes": "worked",
    "progress": "progress",
    "waiting_on": "await",
    "minutes": "resize",
    **dict.fromkeys(("when", "start", "deadline", "follow_up", "snoozed_until", "end"), "move"),
}
_OTHERS = {
    (False, True): "Okafor Lindqvist Moira Teo",
    (False, False): "garden phone studio boiler winter pension",
    (True, True): "小何 老田 大鹏",
    (True, False): "宽带 仓库 年终 物业",
}
_ENDS = {"completed": "done", "cancelled": "cancel"}


class Item(NamedTuple):
    """A statement. Its stretch has one of the labels, covers `span` (if empty, all of the text), and keeps `within`."""

    labels: tuple[str, ...]
    span: tuple[int, int]
    target: Open | None = None
    within: tuple[int, int] = (0, 10_000)


class Example(NamedTuple):
    text: str
    now: datetime
    life: tuple[Open, ...]
    items: tuple[Item, ...]
    topic: str
    weight: float = 1.0


@cache
def passage_of(text: str, now: datetime) -> Passage:
    return Passage.of(text, 0, len(text), Context(now, Conventions()))


def life_of(scene: Scene) -> tuple[Open, ...]:
    return tuple(_open(number, given, date.fromisoformat(scene.now[:10])) for number, given in enumerate(scene.given))


def _open(number: int, given: Json, today: date) -> Open:
    deadline, start = (date.fromisoformat(given[key][:10]) if key in given else None for key in ("deadline", "window"))
    kind = CommitmentKind.WAIT if "waiting_on" in given else CommitmentKind.TASK
    repeats = "repeat" in given
    start = start or (today if repeats else None)
    return Open(
        number, given["title"], kind, deadline, start, None, given.get("minutes"), repeats, given.get("waiting_on")
    )


def of_life(path: Path) -> Iterator[Example]:
    """Lists and prefixes are left out, since layout decides those."""
    for scene in scenes(path):
        now, life = datetime.fromisoformat(scene.now).replace(tzinfo=UTC), life_of(scene)
        for row in scene.rows:
            text = row["say"].strip()
            if len(blocks(text)) == 1 and not find_prefix(text) and (items := _items(row, passage_of(text, now), life)):
                yield Example(text, now, life, items, row["topic"])


def _items(row: Json, passage: Passage, life: Sequence[Open]) -> tuple[Item, ...]:
    whole = (0, len(passage.text))
    found = [*_changes(row, passage, life), *_additions(row, passage, life)]
    if row.get("decisions") == 1 and not found:
        found.append(Item(("decision",), whole))
    elif row.get("memory") is True and not found:
        found.append(Item(MEMORIES, whole))
    elif "answer" in row:
        found.append(Item(("question",), whole))
    elif not found:
        is_lasting = row.get("memory") and row["topic"] not in ("near", "away")
        found.append(Item((*NOTES, *MEMORIES) if is_lasting else NOTES, whole))
    elif row.get("decisions") == 1 or row.get("memory") is True:
        return ()  # nothing says where the decision or the memory stands
    return tuple(found)


def _given(life: Sequence[Open], words: Any) -> Open | None:
    return next((work for work in life if all(one.casefold() in work.title.casefold() for one in listed(words))), None)


def _changes(row: Json, passage: Passage, life: Sequence[Open]) -> Iterator[Item]:
    found: list[Item] = []
    for pattern in row.get("changed", ()):
        ends = tuple(_ENDS[status] for status in listed(pattern.get("status", [])) if status in _ENDS)
        labels = ends or tuple(label for key, label in _CHANGES.items() if key in pattern)[:1]
        if labels and (work := _given(life, pattern["has"])):
            found.append(Item(labels, mention(passage, work), work))
    is_moved = found and all(item.labels == ("move",) for item in found)
    is_bare = all("status" not in pattern for pattern in row.get("changed", ()))
    if is_moved and is_bare and (len(found) > 1 or found[0].span == (0, 0)):
        found = [Item(("move_all",), (0, 0))]
    yield from found


def mention(passage: Passage, work: Open) -> tuple[int, int]:
    """The piece that has most of the title."""
    shelf = matching.Shelf([work])
    strengths = {
        (piece.passage.start, piece.passage.end): match.strength
        for piece in division.pieces(passage)
        for match in shelf.matches(matching.terms_of(passage.source, piece.passage.words))
    }
    return max(strengths, key=strengths.__getitem__, default=(0, 0))


def _additions(row: Json, passage: Passage, life: Sequence[Open]) -> Iterator[Item]:
    parents = {_given(life, pattern["has"]) for pattern in row.get("changed", ()) if "note" in pattern}
    is_away = bool(row.get("off") or row.get("less"))
    for pattern in row.get("new", ()):
        kinds = tuple(listed(pattern.get("kind", "task")))
        at = passage.text.casefold().find(listed(pattern.get("has", "\n"))[0].casefold())
        span = (at, at + 1) if at >= 0 else (0, 0)
        if "parent" in pattern:
            parent = _given(life, listed(pattern["parent"])[0])
            if parent and parent not in parents:
                parents.add(parent)
                yield Item(("steps",), span, parent)
        elif "away" in kinds:
            is_away = False
            yield Item(("away",), span)
        elif not pattern.get("optional"):
            yield Item(kinds, span)
    if is_away and not row.get("new"):
        yield Item(("away",), (0, 0))


def of_sentences(path: Path, lives: Sequence[tuple[Open, ...]], chance: random.Random) -> Iterator[Example]:
    """Most are typed into somebody's life, in which they change nothing."""
    by_language = {han: [life for life in lives if life and has_han(life[0].title) == han] for han in (False, True)}
    for text, label in labelled(path):
        passage = passage_of(text, NOW)
        life = chance.choice(by_language[has_han(text)]) if chance.random() < 0.7 else ()
        found = matching.Shelf(life).matches(matching.terms_of(text, passage.words))
        life = () if found and found[0].strength > 1.2 else life
        labels = _kinds(passage) if label == "commitment" else (label,)
        if span := heart(passage, label):
            yield Example(
                text, NOW, life, (Item(labels, span),), "sentence", _SENTENCE * (2 if label == "defect" else 1)
            )
        if label == "commitment" and (shorter := _undated(passage)):
            yield Example(shorter, NOW, life, (Item(("task",), (0, len(shorter))),), "sentence", _SENTENCE)


def heart(passage: Passage, label: str) -> tuple[int, int] | None:
    """What a sentence's label is about, so that the rest may be asides. None where it may hold several tasks."""
    found = [piece.passage for piece in division.pieces(passage)]
    if label in ("decision", *MEMORIES):
        return 0, sentences(passage)[0].end
    orders = [
        one for one in found if len(one.words) > 1 and one.words[0].tag in TASK_VERBS and not one.words[0].entry.ending
    ]
    if label not in ("commitment", "task") or not orders:
        return 0, passage.end
    if len(orders) > 1 and label == "commitment" and not any(word.text in ("it", "them") for word in orders[-1].words):
        return None
    return orders[0].start, orders[-1].end


def _kinds(passage: Passage) -> tuple[str, ...]:
    """The sentences say only that something is a commitment, so it may be of any kind that it has the makings of."""
    is_asked = re.search("(?i)remind|提醒", passage.text)
    has_clock = any(isinstance(time.start, datetime) for time in passage.times)
    if is_asked and passage.times:
        return ("reminder",) if has_clock else ("reminder", "task")
    is_order = passage.words[0].tag == "verb" and not passage.words[0].entry.ending
    return WORK if has_clock else ("task",) if is_order else ("task", "wait", *["appointment"] * passage.is_dated)


def _undated(passage: Passage) -> str:
    """An imperative is a task without its time too. Untaught, the model leans on the time alone."""
    found = passage.words
    is_order = len(found) > 2 and found[0].tag in TASK_VERBS and not found[0].entry.ending
    return passage.text[: found[-1].start].strip(" ,") if is_order and found[-1].tag == "time" else ""


def varied(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Situations that follow from those of one life: with other things open, and with two things said at once."""
    by_moment = {now: [one for one in examples if one.now == now] for now in {one.now for one in examples}}
    for life, now in dict.fromkeys((one.life, one.now) for one in examples if one.topic != "sentence"):
        yield from retyped(life, now, chance)
    for example in examples:
        yield from siblings(example, chance)
        targets = {item.target for item in example.items if item.target}
        others = [work for work in example.life if work not in targets]
        if targets:
            yield example._replace(
                life=(*targets, *chance.sample(others, min(len(others), chance.randrange(3)))),
                topic="varied",
                weight=0.5,
            )
            if len(example.items) == 1 and example.items[0].labels[0] in (
                "done",
                "progress",
                "worked",
                "cancel",
                "resize",
            ):
                gone = Item(
                    NOTES if example.items[0].labels != ("cancel",) else (*NOTES, "decision"), (0, len(example.text))
                )
                yield example._replace(life=tuple(others), items=(gone,), topic="varied", weight=0.5)
        other = chance.choice(by_moment[example.now])
        if chance.random() < (0.1 if example.topic == "sentence" else 0.45) and (
            both := _joined(example, other, chance)
        ):
            yield both


def _joined(first: Example, second: Example, chance: random.Random) -> Example | None:
    labels = [item.labels[0] for item in (*first.items, *second.items)]
    targets = [item.target for item in (*first.items, *second.items) if item.target]
    if (
        len(labels) > 2
        or len(set(targets)) < len(targets)
        or first is second
        or has_han(first.text) != has_han(second.text)
    ):
        return None
    is_work = all(label in (*WORK, *TARGETED, "away") for label in labels)
    # A remark after a choice or a rule is most often its reason.
    if labels[1] in NOTES and labels[0] in (*NOTES, "decision", *MEMORIES):
        return None
    if has_han(first.text):
        joint = chance.choice(
            ("，", "，", "，", "，另外", "，还有", "；", "。", "，然后", " ")
            if is_work
            else ("。", "。另外", "。对了，")
        )
    else:
        joint = chance.choice(
            (", ", ", ", " and ", " and ", ", and ", "; ", ". ", ". Also ", ", also ")
            if is_work
            else (". ", ". ", ". Also ")
        )
    opening = first.text.rstrip(".。")
    joint = " " if opening[-1] in "?!？！" else joint
    rest = (
        second.text
        if "." in joint
        or second.text[:2] in ("I ", "I'")
        or not passage_of(second.text, second.now).words[0].entry.classes
        else second.text[0].lower() + second.text[1:]
    )
    text, at = opening + joint + rest, len(opening + joint)
    items = (_placed(first.items[0], 0, len(opening)), _placed(second.items[0], at, len(text)))
    return Example(text, first.now, first.life, items, "joined", 0.5)


def _placed(item: Item, start: int, end: int) -> Item:
    span = (start + item.span[0], min(start + item.span[1], end)) if item.span[1] else (start, end)
    return item._replace(span=span, within=(start, end))


def siblings(example: Example, chance: random.Random) -> Iterator[Example]:
    """The same work for another person or thing: beside the work that is meant, and then in its place."""
    item = example.items[0]
    if not item.target or len(example.items) > 1 or item.target.waiting_on:
        return
    title, said = item.target.title, example.text.lower()
    names = [name for name in re.findall(r"(?<= )[A-Z][a-z]+|[小老].", title) if name.lower() in said]
    pairs = (pair for pair in pairwise(words(title)) if all(word.tag in ("", *THINGS) for word in pair))
    kinds = [title[a.start : a.end] for a, b in pairs if len(a.text) > 1 and title[a.start : b.end].lower() in said]
    if names or kinds:
        own = (names or kinds)[0]
        other = chance.choice(_OTHERS[has_han(own), bool(names)].split())
        sibling = item.target._replace(id=-1, title=title.replace(own, other))
        yield example._replace(life=(sibling, *example.life), topic="varied", weight=0.5)
        if item.labels in (("done",), ("cancel",)):
            life = tuple(sibling if work == item.target else work for work in example.life)
            yield example._replace(life=life, items=(Item(NOTES, (0, 0)),), topic="varied", weight=0.5)


def retyped(life: tuple[Open, ...], now: datetime, chance: random.Random) -> Iterator[Example]:
    """A title that is typed again, or with another word in it, is work to do and no news of the first."""
    for work in life:
        found = words(work.title)
        if work.waiting_on or len(found) < 2:
            continue
        swapped, other = chance.choice(found[1:]), words(chance.choice(life).title)[-1].text
        text = chance.choice((work.title, work.title[: swapped.start] + other + work.title[swapped.end :]))
        if len(division.pieces(passage_of(text, now))) == 1:
            yield Example(text, now, life, (Item(("task",), (0, 0)),), "varied", 0.5)
