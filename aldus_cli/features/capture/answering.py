"""What an answer to each kind of question does."""

import re
from datetime import date

from aldus_cli.features.capture import inputs, refiling, updating
from aldus_cli.features.records import asking, beliefs, deferring, editing, links, store, values
from aldus_cli.features.records.work import close, get_open
from aldus_cli.model import records as r
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.series import DATES
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import Role, day_of
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import reader
from aldus_cli.text.reading import Context
from aldus_cli.text.similarity import gist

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
        ways = {"type": self._type, "day": self._day, "date": self._date, "which": self._which}
        ways |= {asking.BOTH_CHANGED: self._wording, asking.NOTE_REMOVED: self._removed}
        return ways.get(self._question.kind, self._what_now)(record, _chosen(self._question, choice))

    def _type(self, record: r.Record, choice: str) -> r.Record:
        # In "not a bug, just a note", what is denied does not count.
        affirmed = re.sub(r"(?i)\b(?:not|no|isn['’]?t) (?:an? )?\w+|不是[^，, ]+", "", choice)
        meant = next(
            (name for name, cues in _PLAIN_WORDS.items() if re.search(f"(?i)(?<![a-z])(?:{cues})", affirmed)), None
        )
        if meant is None:
            raise _unclear(self._question, choice)
        refiled = refiling.refile(
            self._ws, self._changes, record, r.RecordType("commitment" if meant == "defect" else meant)
        )
        if meant == "defect":
            editing.apply(self._ws, self._changes, refiled, Edit(tags=["defect"]))
        return refiled

    def _day(self, record: r.Record, choice: str) -> r.Record:
        """Every date on the day in doubt goes to the chosen one."""
        [commitment] = get_open(self._ws, [record.id or 0])
        doubted, (start, end) = date.fromisoformat(self._question.values[-1]), values.period(self._ws, choice)
        dates = {name: when for name in DATES if (when := getattr(commitment, name)) and day_of(when) == doubted}
        if start != end or not dates:
            return deferring.move(self._ws, self._changes, commitment, start, end)
        shift = day_of(start) - doubted
        store.update(self._changes, record, **{name: when + shift for name, when in dates.items()})
        return record

    def _date(self, record: r.Record, choice: str) -> r.Record:
        if choice == "none":
            return record
        quote, context = self._as_typed(record)
        wrong = [time for time in reader.read(quote, context).times if time.role == Role.IMPOSSIBLE]
        said = quote[slice(*wrong[0].span)] if wrong else ""
        is_deadline = re.search(r"(?i)\b(?:by|before|due|deadline)\b|前|截止", f"{said} {choice}")
        title = " ".join(record.text.replace(said, "", 1).split()) if said else ""
        fields = {"deadline" if is_deadline else "window": choice, "title": title or None}
        editing.apply(self._ws, self._changes, record, Edit(**fields))  # type: ignore[arg-type]
        return record

    def _which(self, record: r.Record, choice: str) -> r.Record:
        if choice == "none":
            return record
        quote, context = self._as_typed(record, stated=None)
        update = next((part.update for part in reader.read(quote, context).parts if part.update), None)
        if update is None or not re.fullmatch(r"#?[0-9]{1,18}", choice):
            raise _unclear(self._question, choice)
        [commitment] = get_open(self._ws, [int(choice.lstrip("#"))])
        store.update(self._changes, record, state=r.ThoughtState.ARCHIVED)
        return updating.apply(self._ws, self._changes, commitment, update)

    def _what_now(self, record: r.Record, choice: str) -> r.Record:
        """For work that keeps slipping, and for a missed appointment."""
        ws, changes, [commitment] = self._ws, self._changes, get_open(self._ws, [record.id or 0])
        meant = next((name for name, cues in _WHAT_NOW.items() if re.fullmatch(f"(?i)(?:{cues})\\W*", choice)), None)
        if meant in ("done", "drop"):
            close(ws, changes, commitment, r.Status.COMPLETED if meant == "done" else r.Status.CANCELLED, go_on=True)
        elif meant == "do":
            store.update(changes, record, window_start=changes.now.date(), window_end=changes.now.date())
        else:
            when = "next week" if meant else re.sub(r"(?i)^(?:move|do)(?: it)?(?: to)? ", "", choice)
            deferring.move(ws, changes, commitment, *values.period(ws, when))
        return record

    def _wording(self, record: r.Record, choice: str) -> r.Record:
        """The record holds the words of a note, and came from the record that changed in the vault meanwhile."""
        if choice not in self._question.values:
            raise _unclear(self._question, choice)
        ws, changes, mine = self._ws, self._changes, record
        origins = [store.get(ws, link.id) for link in links.of(ws.vault, mine) if link.relation == r.LinkKind.CAME_FROM]
        if choice == "vault":
            self._retire(mine, "you kept the vault's wording")
            return next(iter(origins), mine)
        if isinstance(mine, r.Memory):
            store.update(changes, mine, state=r.MemoryState.ACTIVE, conflicts_with=None)
        for theirs in (one for one in origins if one.is_open and choice == "note"):
            if isinstance(theirs, r.Memory) and isinstance(mine, r.Memory):
                beliefs.supersede(changes, theirs, mine, "you edited it in its note")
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
            store.update(self._changes, record, state=state)
            for memory in (one for one in links.proposed_memories(self._ws, record) if one.is_open):
                retired = f"decision {record.id} was {state}"
                store.update(self._changes, memory, state=r.MemoryState.ARCHIVED, retired=retired)
        elif isinstance(record, r.Memory):
            store.update(self._changes, record, state=r.MemoryState.REJECTED, retired=why)
        else:
            store.update(self._changes, record, state=r.ThoughtState.ARCHIVED)

    def _as_typed(self, record: r.Record, stated: r.RecordType | None = r.RecordType.COMMITMENT) -> tuple[str, Context]:
        source, quote = inputs.behind(self._ws, record)
        return quote, Context(source.at, self._ws.settings.conventions, stated_type=stated)


def yes_or_no(question: r.Question, choice: str) -> str:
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
    if "none" in question.values and re.fullmatch(_NONE, choice):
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
