"""What waits for the user, and what an answer to each kind of question does."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from aldus_cli.features import values
from aldus_cli.features.capture import asking, batches, corrections, unclear_times
from aldus_cli.features.commitments import deferrals, entries
from aldus_cli.features.commitments.work import close, get_open
from aldus_cli.features.records import edits, lapses, memory_gate
from aldus_cli.features.records.questions import (
    BATCH,
    BOTH_CHANGED,
    NOTE_CUT,
    NOTE_REMOVED,
    applies,
    quoted_end,
    waiting,
)
from aldus_cli.model import records as r
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.recurrence import DATES
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked, excerpt
from aldus_cli.model.times import Role, day_of
from aldus_cli.store import inputs, links, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.timers import TIMER
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text import reader
from aldus_cli.text.reading import Context, Intent
from aldus_cli.text.sameness import gist

_PLAIN_WORDS = {
    "defect": "defect|bug|broken|fault|fix|缺陷|故障",
    "commitment": "commitment|job|task|todo|to do|do it|work|待办|任务|要做",
    "thought": "thought|note|idea|observation|nothing|笔记|想法|记录",
    "decision": "decision|决定",
    "memory": "memory|remember|记忆",
}
_NONE = r"(?i)none|neither|no|no date|undated|never ?mind|都不是|没有|无"
_WHAT_NOW = {
    "done": "(?:it(?: is|'s) |i )?(?:done|did it|went|happened|finished)|做完了|完成了?",
    "drop": "(?:drop|cancel|forget)(?: it)?|不做了|放弃|取消",
    "do": "do(?: it)?(?: today| now)?|today|今天做?",
    "move": "move(?: it)?|later|推迟",
}


class Settlement:
    """Carries out the answer to one question."""

    def __init__(self, ws: Workspace, changes: Changes, question: r.Question) -> None:
        self._ws, self._changes, self._question = ws, changes, question

    def settle(self, record: r.Record, choice: str) -> r.Record:
        """Returns the record that the answer changed, or left as it was."""
        if self._question.kind == TIMER and isinstance(record, r.Commitment):
            entries.settle(self._ws, self._changes, self._question, record, choice)
            return record
        ways = {
            "type": self._type,
            "day": self._day,
            "date": self._time,
            unclear_times.KIND: self._time,
            "which": self._which,
        }
        ways |= {BOTH_CHANGED: self._wording, NOTE_REMOVED: self._removed} | dict.fromkeys(Intent, self._missing)
        return ways.get(self._question.kind, self._what_now)(record, _chosen(self._question, choice))

    def _type(self, record: r.Record, choice: str) -> r.Record:
        # In "not a bug, just a note", what is denied does not count.
        affirmed = re.sub(r"(?i)\b(?:not|no|isn['’]?t) (?:an? )?\w+|不是[^，, ]+", "", choice)
        meant = next(
            (name for name, cues in _PLAIN_WORDS.items() if re.search(f"(?i)(?<![a-z])(?:{cues})", affirmed)), None
        )
        if meant is None:
            raise _unclear(self._question, choice)
        refiled = corrections.refile(
            self._ws, self._changes, record, r.RecordType("commitment" if meant == "defect" else meant)
        )
        if meant == "defect":
            edits.apply(self._ws, self._changes, refiled, Edit(tags=["defect"]))
        return refiled

    def _day(self, record: r.Record, choice: str) -> r.Record:
        """Every date on the day in doubt goes to the chosen one."""
        [commitment] = get_open(self._ws, [record.id or 0], exactly=True)
        doubted, (start, end) = date.fromisoformat(self._question.values[-1]), values.period(self._ws, choice)
        dates = {name: when for name in DATES if (when := getattr(commitment, name)) and day_of(when) == doubted}
        if start != end or not dates:
            return deferrals.move(self._ws, self._changes, commitment, start, end)
        shift = day_of(start) - doubted
        records.update(self._changes, record, **{name: when + shift for name, when in dates.items()})
        return record

    def _time(self, record: r.Record, choice: str) -> r.Record:
        if choice.partition(" ")[0] == "none":
            return record
        if self._question.kind == unclear_times.KIND:
            unclear_times.settle(self._ws, self._changes, record, choice)
        else:
            self._date(record, choice)
        unclear_times.restore_kind(self._ws, self._changes, self._question, record)
        return record

    def _date(self, record: r.Record, choice: str) -> None:
        quote, context = self._as_typed(record)
        wrong = [time for time in reader.read(quote, context).times if time.role == Role.IMPOSSIBLE]
        said = quote[slice(*wrong[0].span)] if wrong else ""
        is_deadline = re.search(r"(?i)\b(?:by|before|due|deadline)\b|前|截止", f"{said} {choice}")
        title = " ".join(record.text.replace(said, "", 1).split()) if said else ""
        fields = {"deadline" if is_deadline else "window": choice, "title": title or None}
        edits.apply(self._ws, self._changes, record, Edit(**fields))  # type: ignore[arg-type]

    def _which(self, record: r.Record, choice: str) -> r.Record:
        if choice.partition(" ")[0] == "none":
            return record
        if not re.fullmatch(r"#?[0-9]{1,18}", choice):
            raise _unclear(self._question, choice)
        return asking.settle_which(self._ws, self._changes, self._question, record, int(choice.lstrip("#")))

    def _missing(self, record: r.Record, choice: str) -> r.Record:
        return record if choice == "none" else asking.settle_missing(self._ws, self._changes, self._question, choice)

    def _what_now(self, record: r.Record, choice: str) -> r.Record:
        """For work that keeps slipping, and for a missed appointment."""
        ws, changes, [commitment] = self._ws, self._changes, get_open(self._ws, [record.id or 0], exactly=True)
        meant = next((name for name, cues in _WHAT_NOW.items() if re.fullmatch(f"(?i)(?:{cues})\\W*", choice)), None)
        if meant in ("done", "drop"):
            close(ws, changes, commitment, r.Status.COMPLETED if meant == "done" else r.Status.CANCELLED, go_on=True)
        elif meant == "do":
            records.update(changes, record, window_start=changes.now.date(), window_end=changes.now.date())
        else:
            when = "next week" if meant else re.sub(r"(?i)^(?:move|do)(?: it)?(?: to)? ", "", choice)
            deferrals.move(ws, changes, commitment, *values.period(ws, when))
        return record

    def _wording(self, record: r.Record, choice: str) -> r.Record:
        """The record holds the words of a note, and came from the record that changed in the vault meanwhile."""
        if choice not in self._question.values:
            raise _unclear(self._question, choice)
        ws, changes, mine = self._ws, self._changes, record
        origins = [
            records.get(ws, link.id) for link in links.of(ws.vault, mine) if link.relation == r.LinkKind.CAME_FROM
        ]
        if choice == "vault":
            self._retire(mine, "you kept the vault's wording")
            return next(iter(origins), mine)
        if isinstance(mine, r.Memory):
            records.update(changes, mine, state=r.MemoryState.ACTIVE, conflicts_with=None)
        for theirs in (one for one in origins if one.is_open and choice == "note"):
            if isinstance(theirs, r.Memory) and isinstance(mine, r.Memory):
                memory_gate.supersede(changes, theirs, mine, "you edited it in its note")
            else:
                self._retire(theirs, "you edited it in its note", successor=mine)
        return mine

    def _removed(self, record: r.Record, choice: str) -> r.Record:
        meant = {"yes": "archive", "no": "keep"}.get(choice.lower(), choice)
        if meant not in self._question.values:
            raise _unclear(self._question, choice)
        if meant == "archive":
            self._retire(record, "its note was removed")
        return record

    def _retire(self, record: r.Record, why: str, successor: r.Record | None = None) -> None:
        if successor:
            links.add(self._changes, successor, r.LinkKind.SUPERSEDES, record)
        if isinstance(record, r.Decision):
            state = r.DecisionState.SUPERSEDED if successor else r.DecisionState.RETRACTED
            records.update(self._changes, record, state=state)
            for memory in (one for one in links.proposed_memories(self._ws, record) if one.is_open):
                retired = f"decision {record.id} was {state}"
                records.update(self._changes, memory, state=r.MemoryState.ARCHIVED, retired=retired)
        elif isinstance(record, r.Memory):
            records.update(self._changes, record, state=r.MemoryState.REJECTED, retired=why)
        else:
            records.update(self._changes, record, state=r.ThoughtState.ARCHIVED)

    def _as_typed(self, record: r.Record) -> tuple[str, Context]:
        source, quote = inputs.behind(self._ws, record)
        return quote, Context(source.at, self._ws.settings.conventions, stated_type=r.RecordType.COMMITMENT)


def _yes_or_no(question: r.Question, choice: str) -> str:
    """The value chosen, for a question whose first option is its yes and whose second is its no."""
    yes, no = question.values
    meant = {"yes": yes, "y": yes, "是": yes, "no": no, "n": no, "不是": no}.get(choice.casefold())
    if (meant := meant or _chosen(question, choice)) not in question.values:
        raise _unclear(question, choice)
    return meant


def _chosen(question: r.Question, choice: str) -> str:
    """The value of the option that the words pick, or else the words themselves."""
    options = dict(zip(question.options, question.values, strict=True))
    if choice.isascii() and choice.isdigit() and len(choice) < 3 and 1 <= int(choice) <= len(question.values):
        return question.values[int(choice) - 1]
    if any(value.partition(" ")[0] == "none" for value in question.values) and re.fullmatch(_NONE, choice):
        return "none"
    if question.kind == "which" and len(question.values) == 2 and choice.casefold() in ("yes", "y", "是", "对"):
        return question.values[0]
    exact = [value for label, value in options.items() if choice.casefold() in (label.casefold(), value)]
    said = gist(choice).all - {"one"}
    named = [value for label, value in options.items() if said and said <= gist(label).all and not choice.isdigit()]
    return exact[0] if exact else named[0] if len(named) == 1 else choice


def _unclear(question: r.Question, choice: str) -> InvalidInput:
    options = "; ".join(f"{position} {label}" for position, label in enumerate(question.options, 1))
    return InvalidInput(
        f"“{excerpt(choice)}” does not pick one answer to question {question.id}. Choose from: {options}."
    )


@dataclass(frozen=True)
class Waiting(Result):
    questions: tuple[r.Question, ...]
    memories: tuple[r.Memory, ...]


@dataclass(frozen=True)
class Answered(Result):
    question: r.Question
    record: r.Record  # what the answer settled
    commitments: tuple[r.Commitment, ...] = ()  # that were picked from a batch


class Inbox(Feature):
    def __init__(
        self, workspace: Workspace, catch_up: Callable[..., None], run_mirror: Callable[[], dict[int, str]]
    ) -> None:
        super().__init__(workspace)
        self._catch_up, self._run_mirror = catch_up, run_mirror

    def waiting(self, *, replan: bool = True) -> Waiting:
        if replan:
            self._catch_up()
        lapses.set_ids_aside(self._ws)
        with self._ws.vault.snapshot():
            memories = records.find(self._ws, r.Memory, state=r.MemoryState.CANDIDATE)
            return Waiting(
                tuple(one for one in waiting(self._ws) if one.id),
                tuple(one for one in memories if not one.needs_no_answer),
            )

    def answer(self, id: int, choice: str) -> Answered:
        """`id` is the question's, or that of the record it is about. `choice` is an option, its number, or words."""
        with self._ws.vault.transaction():
            lapses.keep(self._ws, id, or_about=True)
            if self._question(id).kind != NOTE_CUT:
                return self._answer(id, choice)
        return self._settle_note(id, checked(choice, "The answer").strip())

    def _answer(self, id: int, choice: str) -> Answered:
        with self._ws.change("answered a question about") as changes:
            question = self._question(id)
            if question.kind == BATCH:
                return self._pick(changes, question, checked(choice, "The answer").strip())
            subject = records.by_uuid(self._ws, records.uuid_of(self._ws.vault, question.about) or "")
            if subject is None or not applies(self._ws, question, subject):
                raise Refused(f"Question {question.id} no longer applies: {question.about} has changed since.")
            changes.about(subject.uuid)
            record = Settlement(self._ws, changes, question).settle(subject, checked(choice, "The answer").strip())
            records.update(changes, question, answer=choice.strip())
            return Answered(records.fresh(self._ws, [question])[0], records.get(self._ws, record.id or 0))

    def refile(self, id: int, type: str) -> r.Record:
        """Change a record's type. A similar text is filed that way from then on."""
        kind = r.stated_type(type)
        with self._ws.change("refiled") as changes:
            record = records.get(self._ws, id)
            asked = [question for question in self._asked_about(record) if question.kind in ("type", "which")]
            if record.type == kind and not asked:
                raise Refused(f"{id} is already a {kind}.")
            for question in asked:
                records.update(changes, question, answer=kind)
            return corrections.refile(self._ws, changes, record, kind)

    def _settle_note(self, id: int, choice: str) -> Answered:
        """The mirror carries the answer out, and only if the file is still the one that was asked about."""
        with self._ws.change("answered") as changes:
            question = self._question(id)
            changes.about(question.uuid)
            records.update(changes, question, answer=_yes_or_no(question, choice))
        taken = self._run_mirror()
        [answered] = records.fresh(self._ws, [question])
        made = next((number for number, text in taken.items() if quoted_end(text) in question.text), None)
        return Answered(answered, records.get(self._ws, made or question.about or question.id or 0))

    def _pick(self, changes: Changes, question: r.Question, choice: str) -> Answered:
        changes.verb = "answered"
        changes.about(question.uuid)
        picked = batches.settle(self._ws, changes, question, choice)
        records.update(changes, question, answer=choice)
        [answered] = records.fresh(self._ws, [question])
        return Answered(answered, picked[0] if picked else answered, tuple(picked))

    def _asked_about(self, record: r.Record) -> list[r.Question]:
        return records.find(self._ws, r.Question, about=record.uuid, answer=None)

    def _question(self, id: int) -> r.Question:
        record = records.get(self._ws, id)
        question = record if isinstance(record, r.Question) else next(iter(self._asked_about(record)), None)
        if question is None and isinstance(record, r.Memory):
            raise Refused(f"{id} is a memory. Run `aldus memory confirm {id}` or `aldus memory reject {id}`.")
        if question is None:
            raise Refused(f"{id} is a {record.type}, and nothing is asked about it. `aldus inbox` lists the questions.")
        if question.answer is not None:
            raise Refused(f"Question {id} is already answered: {excerpt(question.answer)}.")
        return question
