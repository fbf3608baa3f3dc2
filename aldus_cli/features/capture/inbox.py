"""What waits for the user, and their answers."""

from collections.abc import Callable
from dataclasses import dataclass

from aldus_cli.features.capture import batches, refiling
from aldus_cli.features.capture.answering import Settlement, yes_or_no
from aldus_cli.features.records import asking, store
from aldus_cli.model import records as r
from aldus_cli.model.errors import Refused
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Feature, Workspace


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
            self._catch_up(brief=True)
        with self._ws.vault.snapshot():
            memories = store.find(self._ws, r.Memory, state=r.MemoryState.CANDIDATE)
            return Waiting(tuple(asking.waiting(self._ws)), tuple(one for one in memories if not one.needs_no_answer))

    def answer(self, id: int, choice: str) -> Answered:
        """`id` is the question's, or that of the record it is about. `choice` is an option, its number, or words."""
        if self._question(id).kind == asking.NOTE_CUT:
            return self._settle_note(id, checked(choice, "The answer").strip())
        with self._ws.change("answered a question about") as changes:
            question = self._question(id)
            if question.kind == asking.BATCH:
                return self._pick(changes, question, checked(choice, "The answer").strip())
            subject = store.by_uuid(self._ws, store.uuid_of(self._ws.vault, question.about) or "")
            if subject is None or not asking.applies(self._ws, question, subject):
                raise Refused(f"Question {question.id} no longer applies: {question.about} has changed since.")
            changes.about(subject.uuid)
            record = Settlement(self._ws, changes, question).settle(subject, checked(choice, "The answer").strip())
            store.update(changes, question, answer=choice.strip())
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
                store.update(changes, question, answer=kind)
            return refiling.refile(self._ws, changes, record, kind)

    def _settle_note(self, id: int, choice: str) -> Answered:
        """The mirror carries the answer out, and only if the file is still the one that was asked about."""
        with self._ws.change("answered") as changes:
            question = self._question(id)
            changes.about(question.uuid)
            store.update(changes, question, answer=yes_or_no(question, choice))
        taken = self._run_mirror()
        [answered] = store.fresh(self._ws, [question])
        made = next((number for number, text in taken.items() if asking.quoted_end(text) in question.text), None)
        return Answered(answered, store.get(self._ws, made or question.about or question.id or 0))

    def _pick(self, changes: Changes, question: r.Question, choice: str) -> Answered:
        changes.verb = "answered"
        changes.about(question.uuid)
        picked = batches.settle(self._ws, changes, question, choice)
        store.update(changes, question, answer=choice)
        [answered] = store.fresh(self._ws, [question])
        return Answered(answered, picked[0] if picked else answered, tuple(picked))

    def _asked_about(self, record: r.Record) -> list[r.Question]:
        return store.find(self._ws, r.Question, about=record.uuid, answer=None)

    def _question(self, id: int) -> r.Question:
        record = store.get(self._ws, id)
        question = record if isinstance(record, r.Question) else next(iter(self._asked_about(record)), None)
        if question is None and isinstance(record, r.Memory):
            raise Refused(f"{id} is a memory. Run `aldus memory confirm {id}` or `aldus memory reject {id}`.")
        if question is None:
            raise Refused(f"{id} is a {record.type}, and nothing is asked about it. `aldus inbox` lists the questions.")
        if question.answer is not None:
            raise Refused(f"Question {id} is already answered: {excerpt(question.answer)}.")
        return question
