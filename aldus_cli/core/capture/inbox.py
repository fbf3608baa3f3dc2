"""What waits for the user, and their answers."""

import re
from dataclasses import dataclass
from datetime import timedelta

from aldus_cli.core.capture import inputs, refiling, updating
from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.errors import InvalidInput, Refused
from aldus_cli.core.domain.results import Result
from aldus_cli.core.domain.text import checked, excerpt
from aldus_cli.core.domain.times import Role
from aldus_cli.core.language import reader
from aldus_cli.core.language.reading import Context, Update
from aldus_cli.core.language.similarity import gist
from aldus_cli.core.language.times import Timing
from aldus_cli.core.records import editing, store, values
from aldus_cli.core.records.work import get_open
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.workspace import Feature

_PLAIN_WORDS = {
    "defect": "defect|bug|broken|fault|fix|缺陷|故障",
    "commitment": "commitment|job|task|todo|to do|do it|work|待办|任务|要做",
    "thought": "thought|note|idea|observation|nothing|笔记|想法|记录",
    "decision": "decision|决定",
    "memory": "memory|remember|记忆",
}
_NONE = r"(?i)none|neither|no|no date|undated|never ?mind|都不是|没有|无"


@dataclass(frozen=True)
class Waiting(Result):
    questions: tuple[r.Question, ...]
    memories: tuple[r.Memory, ...]


@dataclass(frozen=True)
class Answered(Result):
    question: r.Question
    record: r.Record  # what the answer settled


class Inbox(Feature):
    def waiting(self) -> Waiting:
        """Questions about a record that is closed or gone are moot, and left out."""
        with self._ws.vault.snapshot():
            asked = store.load(self._ws, r.Question, m.Question.answer.is_null())
            memories = store.load(self._ws, r.Memory, m.Memory.state == r.MemoryState.CANDIDATE.value)
            return Waiting(tuple(question for question in asked if self._subject(question)), tuple(memories))

    def answer(self, id: int, choice: str) -> Answered:
        """`id` is the question's, or that of the record it is about. `choice` is an option, its number, or words."""
        with self._ws.change("answered") as changes:
            question = self._question(id)
            subject = self._subject(question)
            if subject is None:
                raise Refused(f"Question {question.id} no longer applies: {question.about} is closed or refiled.")
            changes.about(question.uuid)
            settle = {"type": self._type, "day": self._day, "date": self._date, "which": self._which}[question.kind]
            record = settle(changes, question, subject, _chosen(question, checked(choice, "The answer").strip()))
            changes.update(m.Question, question.uuid, answer=choice.strip())
            return Answered(store.fresh(self._ws, [question])[0], store.get(self._ws, record.id or 0))

    def refile(self, id: int, type: str) -> r.Record:
        """Change a record's type. A similar text is filed that way from then on."""
        kind = r.stated_type(type)
        with self._ws.change("refiled") as changes:
            record = store.get(self._ws, id)
            asked = [question for question in self._asked_about(record) if question.kind in ("type", "which")]
            if record.type == kind and not asked:
                raise Refused(f"{id} is already a {kind}.")
            for question in asked:
                changes.update(m.Question, question.uuid, answer=kind)
            return refiling.refile(self._ws, changes, record, kind)

    def _asked_about(self, record: r.Record) -> list[r.Question]:
        return store.load(self._ws, r.Question, m.Question.about == record.uuid, m.Question.answer.is_null())

    def _question(self, id: int) -> r.Question:
        record = store.get(self._ws, id)
        question = record if isinstance(record, r.Question) else next(iter(self._asked_about(record)), None)
        if question is None:
            raise Refused(f"{id} is a {record.type}, and nothing is asked about it. `aldus inbox` lists the questions.")
        if question.answer is not None:
            raise Refused(f"Question {id} is already answered: {excerpt(question.answer)}.")
        return question

    def _subject(self, question: r.Question) -> r.Record | None:
        uuid = self._ws.vault.value(m.Question.select(m.Question.about).where(m.Question.id == question.uuid))
        record = store.by_uuid(self._ws, uuid)
        expected = r.Thought if question.kind in ("type", "which") else r.Commitment
        return record if isinstance(record, expected) and record.is_open else None

    def _type(self, changes: Changes, question: r.Question, record: r.Record, choice: str) -> r.Record:
        # In "not a bug, just a note", what is denied does not count.
        affirmed = re.sub(r"(?i)\b(?:not|no|isn['’]?t) (?:an? )?\w+|不是[^，, ]+", "", choice)
        meant = next(
            (name for name, cues in _PLAIN_WORDS.items() if re.search(f"(?i)(?<![a-z])(?:{cues})", affirmed)), None
        )
        if meant is None:
            raise _unclear(question, choice)
        refiled = refiling.refile(self._ws, changes, record, r.RecordType("commitment" if meant == "defect" else meant))
        if meant == "defect":
            editing.apply(self._ws, changes, refiled, editing.Edit(tags=["defect"]))
        return refiled

    def _day(self, changes: Changes, question: r.Question, record: r.Record, choice: str) -> r.Record:
        [commitment] = get_open(self._ws, [record.id or 0])
        if choice == "earlier":
            dates = {name: getattr(commitment, name) for name in ("deadline", "window_start", "window_end")}
            filed = reader.read_as_one(*self._as_typed(record)).timing
            doubted = {name: when for name, when in dates.items() if when and when == getattr(filed, name, None)}
            if "window_start" in doubted and commitment.deadline and not _same_day(commitment):
                doubted.pop("deadline", None)
            changes.update(
                m.Commitment, record.uuid, **{name: when - timedelta(days=1) for name, when in doubted.items()}
            )
        elif choice != "keep":
            start, end = values.period(self._ws, choice)
            updating.apply(
                self._ws, changes, commitment, Update("move", "", Timing(window_start=start, window_end=end))
            )
        return record

    def _date(self, changes: Changes, question: r.Question, record: r.Record, choice: str) -> r.Record:
        if choice == "none":
            return record
        quote, context = self._as_typed(record)
        wrong = [time for time in reader.read(quote, context).times if time.role == Role.IMPOSSIBLE]
        said = quote[slice(*wrong[0].span)] if wrong else ""
        is_deadline = re.search(r"(?i)\b(?:by|before|due|deadline)\b|前|截止", f"{said} {choice}")
        title = " ".join(record.text.replace(said, "", 1).split()) if said else ""
        fields = {"deadline" if is_deadline else "window": choice, "title": title or None}
        editing.apply(self._ws, changes, record, editing.Edit(**fields))  # type: ignore[arg-type]
        return record

    def _which(self, changes: Changes, question: r.Question, record: r.Record, choice: str) -> r.Record:
        if choice == "none":
            return record
        quote, context = self._as_typed(record, stated=None)
        update = next((part.update for part in reader.read(quote, context).parts if part.update), None)
        if update is None or not re.fullmatch(r"#?[0-9]{1,18}", choice):
            raise _unclear(question, choice)
        [commitment] = get_open(self._ws, [int(choice.lstrip("#"))])
        changes.update(m.Thought, record.uuid, state=r.ThoughtState.ARCHIVED)
        return updating.apply(self._ws, changes, commitment, update)

    def _as_typed(self, record: r.Record, stated: r.RecordType | None = r.RecordType.COMMITMENT) -> tuple[str, Context]:
        source, quote = inputs.behind(self._ws, record)
        return quote, Context(source.at, self._ws.settings.conventions, stated_type=stated)


def _same_day(commitment: r.Commitment) -> bool:
    return str(commitment.deadline)[:10] == str(commitment.window_start)[:10]


def _chosen(question: r.Question, choice: str) -> str:
    """The value of the option that the words pick, or else the words themselves."""
    options = dict(zip(question.options, question.values, strict=True))
    if choice.isascii() and choice.isdigit() and len(choice) < 3 and 1 <= int(choice) <= len(question.values):
        return question.values[int(choice) - 1]
    if "none" in question.values and re.fullmatch(_NONE, choice):
        return "none"
    exact = [value for label, value in options.items() if choice.casefold() in (label.casefold(), value)]
    said = gist(choice).all - {"one"}
    named = [value for label, value in options.items() if said and said <= gist(label).all and not choice.isdigit()]
    return exact[0] if exact else named[0] if len(named) == 1 else choice


def _unclear(question: r.Question, choice: str) -> InvalidInput:
    options = "; ".join(f"{position} {label}" for position, label in enumerate(question.options, 1))
    return InvalidInput(
        f"“{excerpt(choice)}” does not pick one answer to question {question.id}. Choose from: {options}."
    )
