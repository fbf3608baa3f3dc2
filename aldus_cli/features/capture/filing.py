"""Filing: the only step that turns a reading into records. It may ask a question, and never waits for the answer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar

from aldus_cli.features.capture import deeds, unclear_times
from aldus_cli.features.capture.asking import question, what_is_missing, which_one
from aldus_cli.features.capture.drafts import ProjectFinder, memory_of, record_of
from aldus_cli.features.capture.earlier_records import EarlierRecords, taken_back_by
from aldus_cli.features.capture.life import as_when_typed
from aldus_cli.features.capture.receipt import Filed
from aldus_cli.features.capture.stated_rules import with_rule
from aldus_cli.features.capture.ties import Ties
from aldus_cli.features.records import edits
from aldus_cli.features.records.memory_gate import Beliefs
from aldus_cli.model import records as r
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.memory_value import STATED
from aldus_cli.model.records import Commitment, Question, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of
from aldus_cli.store import evidence, links, privacy, projects, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.inputs import Input
from aldus_cli.store.privacy import must_be_private
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.dates import Timing
from aldus_cli.text.reading import Act, Context, Part, Reading
from aldus_cli.text.voice import Voice

R = TypeVar("R", bound=r.Record)

# More than this in one text is a pasted document, not news of one's own work.
_MOST_UPDATES = 20


def about_filed(record: Record, part: Part, say: Voice) -> Question | None:
    title, timing = excerpt(record.text), part.timing
    if part.in_doubt:
        options = {"defect": say("A defect to fix"), "commitment": say("A job to do"), "thought": say("Just a note")}
        return question("type", say("Is “{title}” a defect, a job or a note?", title=title), options, record)
    if timing and timing.impossible:
        text = say("No calendar has the date in “{title}”. Answer with the right one.", title=title)
        return question("date", text, {unclear_times.no_time(record, part): say("No date")}, record)
    if asked := unclear_times.asking(record, part, say):
        return question(unclear_times.KIND, *asked, record)
    return which_day(record, timing, say)


def which_day(record: Record, timing: Timing | None, say: Voice) -> Question | None:
    if not (timing and timing.day_in_doubt and (when := timing.window_start or timing.deadline)):
        return None
    days = {str(day): say.day(day) for day in (day_of(when) - timedelta(days=1), day_of(when))}
    return question(
        "day", say("It is past midnight. Which day is “{title}” for?", title=excerpt(record.text)), days, record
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
        self._ties = Ties(ws, changes, source.actor, lambda: self._filed)

    def file(self, reading: Reading) -> Filed:
        if self._changes or not reading.acts:
            return self._file_all(reading, self._ws, self._changes)
        with deeds.rehearsal(self._ws) as (ws, changes):
            self._file_all(reading, ws, changes)
        return self._filed

    def _file_all(self, reading: Reading, ws: Workspace, changes: Changes | None) -> Filed:
        """Acts come first, so that new work is not taken for a repeat of what the same text closes."""
        # Only the user's own words may change their work: never an import's, a model's or an assistant's.
        may_act = self._source.actor == r.Actor.USER and len({act.span for act in reading.acts}) <= _MOST_UPDATES
        for span in dict.fromkeys(act.span for act in reading.acts):
            part = Part(r.RecordType.THOUGHT, self._source.text[slice(*span)], span)
            if may_act and changes:
                self._act(ws, changes, part, [act for act in reading.acts if act.span == span])
            else:
                self._add(self._draft(part), part)
        reading = with_rule(reading, self._source, self._context)
        earlier = EarlierRecords(self._ws, reading.parts)
        for part in reading.parts:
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
            return
        record = self._ties.tied(record, part)
        meant = self._source.stated_kind or (part.kind if part.kind == r.CommitmentKind.AWAY else None)
        if meant not in (None, getattr(record, "kind", None)):
            self._filed.notes.append(say("It names no time, so it is filed as a task."))
        for span in part.unread:
            typed = self._source.text[slice(*span)]
            self._filed.notes.append(say("“{text}” was not read, and stays in the title.", text=typed))
        if first := earlier.repeated_by(record):
            self._cite(self._as_private_as(record, self._enriched(first, record)), part, "repeat")
            self._ties.store(first, part, is_new=False)
            return
        record = self._add(record, part)
        earlier.add(record)
        self._ties.store(record, part)
        if part.taught:
            self._filed.notes.append(say("Filed as you corrected a similar text: aldus learned"))
        if isinstance(record, r.Decision):
            memory = self._add(self._beliefs.gated(memory_of(record, self._quote(part))), part, mention=False)
            if self._changes:
                links.add(self._changes, memory, r.LinkKind.CAME_FROM, record)
                self._note_reversal(replace(record, input_id=self._source.number))
        if asked := about_filed(record, part, say):
            self._add(asked, part, mention=False)

    def _note_reversal(self, new: r.Decision) -> None:
        if old := taken_back_by(self._ws, new):
            say = self._ws.voice()
            self._filed.notes.append(
                say("If it replaces {old}: aldus decision supersede {old} {new}", old=old.id, new=new.id)
            )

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
            self._filed.notes.extend(self._ws.effects_of(self._ws, stored))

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

    def _act(self, ws: Workspace, changes: Changes, part: Part, acts: Sequence[Act]) -> None:
        """What one statement does. Unless it changes something, its words are kept as a thought."""
        say, done, then = ws.voice(), len(self._filed.effects), as_when_typed(ws, self._source.at)
        unclear: list[tuple[Act, list[Commitment]]] = []
        missing: list[Question] = []
        for act in acts:
            found = {one.id: one for one in records.open_commitments(then, id=act.doubt or [act.target or 0])}
            candidates = [found[number] for number in act.doubt or [act.target] if number in found]
            if not candidates:
                self._filed.notes.extend([] if act.target else [say("Nothing is set for then, so nothing moved.")])
            elif act.doubt or deeds.is_of_another_occurrence(ws, candidates[0], act.calls, self._source.at):
                unclear.append((act, candidates))
            elif act.calls:
                self._carry_out(ws, changes, part, act, candidates[0])
            elif asked := what_is_missing(candidates[0], act.intent, say):
                missing.append(asked)
            else:
                self._filed.notes.append(deeds.why_it_stays(candidates[0], act.intent, say))
        if not (unclear or missing) and len(self._filed.effects) > done:
            return
        kept = self._add(self._draft(part), part)
        for asked in (*(which_one(kept, act.intent, found, say) for act, found in unclear), *missing):
            own = replace(asked, input_id=kept.input_id, created_at=kept.created_at)
            self._add(replace(own, private=asked.private or kept.private), part, mention=False)

    def _carry_out(self, ws: Workspace, changes: Changes, part: Part, act: Act, commitment: Commitment) -> None:
        say = ws.voice()
        try:
            deed = deeds.carry_out(ws, changes, self._source, commitment.id or 0, act.calls)
        except (Refused, InvalidInput, NotFound) as error:
            self._filed.notes.append(say("{id} is unchanged. {reason}", id=commitment.id, reason=error))
            return
        if deed.effects:
            self._verbs.add(deed.verb)
            self._filed.effects.extend(deed.effects)
            self._cite(deed.commitment, part, "update")
        new = deed.commitment
        timing = Timing(deadline=new.deadline, window_start=new.window_start, day_in_doubt=act.day_in_doubt)
        if asked := which_day(new, timing, say):
            self._add(asked, part, mention=False)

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
