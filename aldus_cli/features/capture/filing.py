"""Filing: the only step that turns a reading into records. It may ask a question, and never waits for the answer.

A text that names no project gets that of a person in it, by an active memory, or else that of the working folder.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from typing import Any, TypeVar

from aldus_cli.features.capture import updates
from aldus_cli.features.capture.earlier_records import EarlierRecords, taken_back_by
from aldus_cli.features.capture.receipt import Filed
from aldus_cli.features.capture.updates import meant_by
from aldus_cli.features.commitments import kinds
from aldus_cli.features.commitments.kinds import FOLLOW_UP_AFTER
from aldus_cli.features.records import edits
from aldus_cli.features.records.memory_gate import Beliefs
from aldus_cli.model import records as r
from aldus_cli.model import repeat_words
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.memory_value import FROM_A_DECISION, INFERRED, LEAST_CONFIDENCE, STATED, importance_of
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState, Project, Question, Record, RecordType
from aldus_cli.model.recurrence import DATES, Series
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import MONTHS, WEEKDAYS, day_of
from aldus_cli.store import evidence, links, privacy, projects, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.criteria import Holding
from aldus_cli.store.inputs import Input
from aldus_cli.store.privacy import must_be_private
from aldus_cli.store.projects import current_project
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import lexicon
from aldus_cli.text.dates import Timing
from aldus_cli.text.reader import parts
from aldus_cli.text.reading import Context, Part, Reading, Update, is_personal
from aldus_cli.text.voice import Voice

_ABOUT_PEOPLE = (MemoryKind.RELATIONSHIP, MemoryKind.KNOWLEDGE, MemoryKind.PROJECT_CONTEXT, MemoryKind.IDENTITY)
_MOST_LOOKUPS = 20
_NAME = r"\b[A-Z][a-z]{2,}\b|[小老][\u4e00-\u9fff]|[\u4e00-\u9fff](?:总|经理|老师|律师|工)"
_NOT_NAMES = frozenset(WEEKDAYS + MONTHS)

MOST_CANDIDATES = 8

R = TypeVar("R", bound=r.Record)

# More than this in one text is a pasted document, not news of one's own work.
_MOST_UPDATES = 20


def _possible_names(text: str) -> set[str]:
    words = set(re.findall("[a-z]{3,}", text)) - _NOT_NAMES
    titled = () if text.isascii() else re.findall(f"(?=({_NAME}))", text)
    return {*titled, *(word for word in words if not lexicon.english(word).classes)}


class ProjectFinder:
    def __init__(self, ws: Workspace, projects: Sequence[Project]) -> None:
        self._ws, self._projects = ws, projects
        self._reasons: dict[tuple[int, int], Memory] = {}
        self._people = cache(self._people_beside)

    def project_of(self, part: Part) -> str | None:
        if not self._projects:
            return None
        if part.type == RecordType.MEMORY:
            return None if is_personal(part) else current_project(self._ws)
        text = part.text[:600].lower()
        # A long document is better served by one look at every memory.
        words = _possible_names(text) if self._people.cache_info().currsize < _MOST_LOOKUPS else {""}
        people = [person for word in words for person in self._people(word)]
        found = {project: memory for name, project, memory in people if re.search(rf"(?<![a-z]){name}(?![a-z])", text)}
        if len(found) != 1:
            return current_project(self._ws)
        [(project, self._reasons[part.span])] = found.items()
        return project

    def reason_for(self, part: Part) -> Memory | None:
        return self._reasons.get(part.span)

    def _people_beside(self, word: str) -> list[tuple[str, str, Memory]]:
        """Each name, in lower case, that an active memory with this word in it puts with a project."""
        own = {
            word
            for project in self._projects
            for name in (project.name, *project.aliases)
            for word in name.lower().split()
        }
        current = {project.name for project in self._projects if not project.archived}
        people: list[tuple[str, str, Memory]] = []
        found = records.memories_holding(self._ws, Holding([word]), state=MemoryState.ACTIVE, kind=_ABOUT_PEOPLE)
        for memory in self._ws.audience().among(found):
            if (project := parts._project_of(memory.text, self._projects) or memory.project) in current:
                names = {name.lower() for name in re.findall(_NAME, memory.text[:600])} - own - _NOT_NAMES
                people += [(name, project or "", memory) for name in names if not lexicon.english(name).classes]
        return people


def record_of(ws: Workspace, part: Part, source: Input) -> r.Record:
    return replace(
        _of_its_type(ws, part, source),
        project=part.project,
        tags=part.tags,
        input_id=source.number,
        private=source.private,
        created_at=source.at,
    )


def memory_of(decision: r.Decision, quote: str) -> r.Memory:
    """What a decision proposes to remember. It always waits for the user."""
    shared = {name: getattr(decision, name) for name in ("project", "tags", "input_id", "private", "created_at")}
    says_why = decision.reason is None or decision.reason in decision.text
    return r.Memory(
        **shared,
        text=decision.text if says_why else f"{decision.text} ({decision.reason})",
        kind=r.MemoryKind.DECISION,
        state=r.MemoryState.CANDIDATE,
        evidence=quote,
        confidence=0.75,
        importance=importance_of(r.MemoryKind.DECISION),
        basis=FROM_A_DECISION,
    )


def _of_its_type(ws: Workspace, part: Part, source: Input) -> r.Record:
    if part.type == r.RecordType.COMMITMENT:
        return records.with_status(as_stated(ws, part, source, or_else_a_task=True), ws, ws.now())
    if part.type == r.RecordType.DECISION:
        return r.Decision(text=part.text, reason=part.reason, decided_at=source.at)
    if part.type == r.RecordType.MEMORY and part.confidence >= LEAST_CONFIDENCE:
        return _memory(part, source)
    return r.Thought(text=part.text, kind=part.thought_kind)


def as_stated(ws: Workspace, part: Part, source: Input, *, or_else_a_task: bool = False) -> r.Commitment:
    """Of the kind that the user named. A sealed capture may lack the time for that, and must still be filed."""
    draft = _commitment(ws, part)
    if source.stated_kind == r.CommitmentKind.WAIT and not draft.waiting_on:
        draft = replace(draft, waiting_on=_first_name(part.text))
    try:
        return kinds.made(ws, draft, source.stated_kind) if source.stated_kind else draft
    except InvalidInput:
        if not or_else_a_task:
            raise
        return draft


def _first_name(text: str) -> str | None:
    """A word that opens the text has a capital anyway, so it counts only if it is no common word."""
    for found in re.finditer(_NAME, text[:600]):
        name = found[0].lower()
        is_subject = re.match(r" (?:will|owes|is|has|to|should|said|promised)\b|['’]", text[found.end() :])
        if name not in _NOT_NAMES and (found.start() or is_subject or not lexicon.english(name).classes):
            return found[0]
    return None


def _commitment(ws: Workspace, part: Part) -> r.Commitment:
    commitment = r.Commitment(text=part.text, importance=part.importance, snoozed_until=part.snoozed_until)
    if part.waiting_on:
        follow_up = _follow_up(ws, part)
        commitment = replace(commitment, kind=r.CommitmentKind.WAIT, waiting_on=part.waiting_on, follow_up=follow_up)
    if (timing := part.timing) is None:
        return commitment
    return replace(
        commitment,
        **{name: getattr(timing, name) for name in ("deadline", "window_start", "window_end", "minutes")},
        rule=timing.repeat,
        series=Series.of({name: getattr(timing, name) for name in DATES}, ws.zone, ws.now().date())
        if timing.repeat
        else None,
        repeat=repeat_words.beside_date(timing.repeat, ws.settings.language) if timing.repeat else None,
    )


def _follow_up(ws: Workspace, part: Part) -> date:
    named = part.timing and (part.timing.window_start or part.timing.deadline)
    return day_of(named) if named else ws.now().date() + FOLLOW_UP_AFTER


def _memory(part: Part, source: Input) -> r.Memory:
    """It waits until filing has put it through the gate."""
    return r.Memory(
        text=part.text,
        kind=part.memory_kind,
        state=r.MemoryState.CANDIDATE,
        evidence=source.text[slice(*part.span)],
        confidence=part.confidence,
        importance=importance_of(part.memory_kind),
        basis=STATED if part.stated and source.actor == r.Actor.USER else INFERRED,
    )


def about_filed(record: Record, part: Part, say: Voice) -> Question | None:
    title, timing = excerpt(record.text), part.timing
    if part.in_doubt:
        options = {"defect": say("A defect to fix"), "commitment": say("A job to do"), "thought": say("Just a note")}
        return _question("type", say("Is “{title}” a defect, a job or a note?", title=title), options, record)
    if timing and timing.impossible:
        text = say("No calendar has the date in “{title}”. Answer with the right one.", title=title)
        return _question("date", text, {"none": say("No date")}, record)
    return which_day(record, timing, say)


def which_day(record: Record, timing: Timing | None, say: Voice) -> Question | None:
    if not (timing and timing.day_in_doubt and (when := timing.window_start or timing.deadline)):
        return None
    days = {str(day): say.day(day) for day in (day_of(when) - timedelta(days=1), day_of(when))}
    return _question(
        "day", say("It is past midnight. Which day is “{title}” for?", title=excerpt(record.text)), days, record
    )


def which_one(kept: Record, candidates: Sequence[Commitment], say: Voice) -> Question:
    """`kept` holds the user's words until they answer."""
    options = {f"#{c.id}": f"{excerpt(c.title)} (#{c.id})" for c in candidates[:MOST_CANDIDATES]}
    text = say("Which commitment does “{title}” mean?", title=excerpt(kept.text))
    return _question("which", text, options | {"none": say("None of these")}, kept)


def _question(kind: str, text: str, options: dict[str, str], about: Record) -> Question:
    shared = {name: getattr(about, name) for name in ("input_id", "private", "created_at")}
    return Question(
        kind=kind, text=text, values=tuple(options), options=tuple(options.values()), about=about.id, **shared
    )


class Filing:
    """With no `changes` it is a dry run: it decides the same and writes nothing."""

    def __init__(self, ws: Workspace, source: Input, context: Context, changes: Changes | None) -> None:
        self._ws = ws
        self._source = source
        self._context = context
        self._changes = changes
        self._filed = Filed([], [], [], [])
        self._verbs: set[str] = set()
        self._secret: set[tuple[int, int]] = set()  # the spans of the parts that a credential makes private
        self._hidden: list[int | None] = []
        self._beliefs = Beliefs(ws)
        self._project_finder = ProjectFinder(ws, context.projects)

    def file(self, reading: Reading) -> Filed:
        earlier = EarlierRecords(self._ws, reading.parts)
        # Only the user's own words may change their work: never an import's, a model's or an assistant's.
        may_update = self._source.actor == r.Actor.USER and sum(bool(p.update) for p in reading.parts) <= _MOST_UPDATES
        may_update &= self._source.stated_kind is None
        for part in reading.parts:
            if not (may_update and part.update and self._update(part, part.update)):
                self._file(part, earlier)
        if self._hidden:
            self._filed.notes.append(self._ws.credential_notice(self._hidden))
        if self._changes:
            self._changes.verb = next(iter(self._verbs)) if len(self._verbs) == 1 else "captured"
        return self._filed

    def _file(self, part: Part, earlier: EarlierRecords) -> None:
        record, say = self._draft(part), self._ws.voice()
        record = self._as_change_of_mind(record, part)
        if isinstance(record, r.Memory):
            self._remember(record, part)
            if part.away:
                self._filed.notes.append(say("Plans still use those days. To keep them free: aldus away WHEN"))
            return
        blockers = self._blockers(part) if part.depends else []
        if blockers and isinstance(record, r.Commitment):
            record = replace(record, blocked_by=tuple(sorted(blocker.id or 0 for blocker in blockers)))
        if self._source.stated_kind not in (None, getattr(record, "kind", None)):
            self._filed.notes.append(say("It names no time, so it is filed as a task."))
        for span in part.unread:
            typed = self._source.text[slice(*span)]
            self._filed.notes.append(say("“{text}” was not read, and stays in the title.", text=typed))
        if first := earlier.repeated_by(record):
            self._cite(self._as_private_as(record, self._enriched(first, record)), part, "repeat")
            return
        record = self._add(record, part)
        earlier.add(record)
        if self._changes:
            for blocker in blockers:
                links.add(self._changes, record, r.LinkKind.BLOCKED_BY, blocker)
        if part.taught:
            self._filed.notes.append(say("Filed as you corrected a similar text: aldus learned"))
        if isinstance(record, r.Decision):
            memory = self._add(self._beliefs.gated(memory_of(record, self._quote(part))), part, mention=False)
            if self._changes:
                links.add(self._changes, memory, r.LinkKind.CAME_FROM, record)
                self._note_reversal(replace(record, input_id=self._source.number))
        if question := about_filed(record, part, say):
            self._add(question, part, mention=False)

    def _note_reversal(self, new: r.Decision) -> None:
        if old := taken_back_by(self._ws, new):
            say = self._ws.voice()
            self._filed.notes.append(
                say("If it replaces {old}: aldus decision supersede {old} {new}", old=old.id, new=new.id)
            )

    def _blockers(self, part: Part) -> list[r.Commitment]:
        found = records.open_commitments(self._ws, id=part.depends)
        # An assistant must not learn which ids are private work.
        found = found if self._source.actor != r.Actor.ASSISTANT else []
        say = self._ws.voice()
        for number in sorted(set(part.depends) - {one.id for one in found}):
            self._filed.notes.append(say("depends:{id} was not read: it names no open commitment of yours.", id=number))
        return found

    def _as_change_of_mind(self, record: r.Record, part: Part) -> r.Record:
        """ "I stopped drinking coffee" reads as a remark, but against a memory it is a new one, which waits."""
        if not part.may_be_news or self._source.stated_type:
            return record
        memory = self._draft(part._replace(type=r.RecordType.MEMORY, stated=False, confidence=0.75))
        rivals = self._beliefs.rivals(memory) if isinstance(memory, r.Memory) else []
        return replace(memory, kind=rivals[0][0].kind) if rivals and isinstance(memory, r.Memory) else record

    def _remember(self, memory: r.Memory, part: Part) -> None:
        same, say = self._beliefs.same_as(memory), self._ws.voice()
        if same and same.is_open:
            self._cite(
                self._as_private_as(memory, self._beliefs.reinforce(self._changes, same, memory)), part, "repeat"
            )
        elif same and memory.basis != STATED:
            self._add(self._draft(part._replace(type=r.RecordType.THOUGHT)), part)
            self._filed.notes.append(say("Not remembered, since you put {id} aside.", id=same.id))
        else:
            gated = self._beliefs.gated(memory, self._source.actor, contradicts=part.contradicts)
            self._beliefs.add(stored := self._add(gated, part))
            self._filed.notes.extend(self._beliefs.conflict_notes(stored))

    def _as_private_as(self, repeat: r.Record, first: R) -> R:
        if first.private or not repeat.private:
            return first
        if self._changes:
            privacy.make_private(self._changes, [first.uuid])
        self._filed.notes.append(self._ws.voice()("{id} says the same, and is now private too.", id=first.id))
        return replace(first, private=True)

    def _enriched(self, first: r.Record, repeat: r.Record) -> r.Record:
        """A repeat's project, tags and urgency go to the first record, so that they are not lost."""
        new: dict[str, Any] = {"tags": [tag for tag in repeat.tags if tag not in first.tags]}
        new["project"] = repeat.project if repeat.project != first.project else None
        if isinstance(repeat, r.Commitment) and repeat.importance != r.NORMAL_IMPORTANCE:
            new["importance"] = repeat.importance
        if self._changes is None or not any(new.values()) or self._source.actor != r.Actor.USER:
            return first
        edits.apply(self._ws, self._changes, first, Edit(**new))
        return records.fresh(self._ws, [first])[0]

    def _update(self, part: Part, update: Update) -> bool:
        """Whether nothing of the part is left to file."""
        candidates, clear = meant_by(self._ws, update)
        if any(one.title.casefold() == part.text.casefold() for one in candidates):
            return False  # "let Zoe know it is cancelled", said twice
        is_told = len(candidates) == 1 and clear
        if is_told:
            self._apply(part, update, candidates[0])
        for other in update.others:
            found, is_clear = meant_by(self._ws, other)
            if len(found) == 1 and is_clear:
                self._apply(part, other, found[0])
            else:
                is_told = False
        if len(candidates) > 1 or (candidates and not clear):
            kept = self._add(self._draft(Part(r.RecordType.THOUGHT, self._quote(part), part.span)), part)
            self._add(which_one(kept, candidates, self._ws.voice()), part, mention=False)
            return True
        return is_told

    def _apply(self, part: Part, update: Update, commitment: r.Commitment) -> None:
        self._verbs.add(updates.verb(commitment, update))
        self._cite(updated := updates.apply_update(self._ws, self._changes, commitment, update), part, "update")
        timing = update.timing if update.action == "move" else None
        if question := which_day(updated, timing, self._ws.voice()):
            self._add(question, part, mention=False)

    def _draft(self, part: Part) -> r.Record:
        part = (
            part
            if part.project or self._context.literal
            else part._replace(project=self._project_finder.project_of(part))
        )
        known = projects.find(self._context.projects, part.project) if part.project else None
        if part.project and (known is None or known.archived):
            say = self._ws.voice()
            note = say(
                "{name} is a new project." if known is None else "{name} is back from the archive.", name=part.project
            )
            self._filed.notes.append(note)
        record = record_of(self._ws, part._replace(project=known.name) if known else part, self._source)
        # The guard would see to it, but a dry run and the comparison with earlier records must know too.
        source, vault = self._source, self._ws.vault
        if record.private or not any(
            must_be_private(vault, source.actor, words, source.text) for words in (record.text, self._quote(part))
        ):
            return record
        self._secret.add(part.span)
        return replace(record, private=True)

    def _add(self, record: R, part: Part, *, mention: bool = True) -> R:
        if self._changes:
            project = projects.ensure(self._changes, record.project).uuid if record.project else None
            record = records.add(self._changes, record, source=self._source.uuid, project=project)
        if mention and (memory := self._project_finder.reason_for(part)):
            self._filed.notes.append(self._ws.voice()("In {name}, by memory {id}.", name=record.project, id=memory.id))
            if self._changes:
                evidence.log(self._ws, memory, "capture", record)
        if mention and part.span in self._secret:
            self._hidden.append(record.id)
        self._cite(record, part, "source", mention=mention)
        return record

    def _cite(self, record: r.Record, part: Part, role: str, *, mention: bool = True) -> None:
        getattr(self._filed, role).append(record)
        if self._changes is None:
            return
        evidence.cite(self._changes, record, self._source.uuid or "", role, self._quote(part), part.span[0])
        if mention:
            self._changes.about(record.uuid)
            self._verbs.update({"source": ["captured"], "repeat": ["repeated"]}.get(role, ()))

    def _quote(self, part: Part) -> str:
        return self._source.text[slice(*part.span)]
