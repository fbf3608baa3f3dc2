"""Who may see a record. Everything that shows or sends one asks an `Audience`, and nothing else decides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from aldus_cli.model.records import Actor, Record, RecordType

R = TypeVar("R", bound=Record)


class Scope(NamedTuple):
    by_default: bool
    allows: str


SCOPES = {
    "calendar.read": Scope(True, "Aldus reads your calendars and plans around them"),
    "memory.read": Scope(False, "An assistant reads your memories"),
    "memory.write": Scope(False, "An assistant's memories can be kept without your confirmation"),
    "memory.ai_assist": Scope(False, "A language model is shown your memories"),
}
_SCOPE_FOR_MEMORIES = {Actor.ASSISTANT: "memory.read", Actor.MODEL: "memory.ai_assist"}


@dataclass(frozen=True)
class Audience:
    sees_private: bool = False
    sees_memories: bool = False
    sees_questions: bool = False  # a question is for the user, and may quote any record

    @property
    def hidden_types(self) -> list[RecordType]:
        seen = {RecordType.MEMORY: self.sees_memories, RecordType.QUESTION: self.sees_questions}
        return [kind for kind, is_seen in seen.items() if not is_seen]

    def allows(self, record: Record) -> bool:
        return (self.sees_private or not record.private) and record.type not in self.hidden_types

    def among(self, records: Iterable[R]) -> list[R]:
        return [record if self.sees_private else record.in_public() for record in records if self.allows(record)]


OWNER = Audience(sees_private=True, sees_memories=True, sees_questions=True)
# Whoever can see the user's status bar, notifications or folder of notes.
ONLOOKER = Audience(sees_memories=True)
# A hook may post what it gets anywhere.
HOOK = Audience()


def of_actor(actor: Actor, is_granted: Callable[[str], bool]) -> Audience:
    scope = _SCOPE_FOR_MEMORIES.get(actor)
    return Audience(sees_memories=is_granted(scope)) if scope else OWNER


def of_language_model(*, is_local: bool, shows_memories: bool) -> Audience:
    return Audience(sees_private=is_local, sees_memories=shows_memories)
