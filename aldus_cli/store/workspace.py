"""What every feature is handed: the open vault, the settings, the clock and who is acting."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor, Commitment, Memory
from aldus_cli.model.settings import Event, Prompts, Settings
from aldus_cli.model.visibility import OWNER, Audience
from aldus_cli.store import codec, visibility
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault
from aldus_cli.text.voice import Voice

_MOST_NAMED = 20


@dataclass(frozen=True)
class Workspace:
    vault: Vault
    settings: Settings
    prompts: Prompts
    actor: Actor = Actor.USER
    client: str | None = None  # the program through which an assistant acts
    is_answered: bool = False  # the actor hears what comes of a call, which the model that reads captures does not
    # Carries a change of privacy beyond the vault, as to the mirror. Without it, the next opening does.
    on_privacy: "Callable[[Workspace], None] | None" = None
    # What a new memory changes in plans, for its receipt. The planner lies above capture, so it is handed in.
    effects_of: "Callable[[Workspace, Memory], list[str]]" = field(default=lambda *_: [])
    within: Changes | None = None  # a capture's changeset, which the operations that it runs join

    @property
    def zone(self) -> tzinfo:
        return self.settings.zone

    @property
    def is_veiled(self) -> bool:
        """Whether nothing that is hidden from the actor may bear on what comes of a call."""
        return self.actor == Actor.ASSISTANT or self.is_answered

    def audience(self) -> Audience:
        """Whose sight bounds what may bear on a call."""
        return visibility.audience_of(self.vault, self.actor) if self.is_veiled else OWNER

    def now(self) -> datetime:
        now = self.settings.clock()
        if now.tzinfo is None:
            raise InvalidInput("The clock must return an aware datetime.")
        return now.astimezone(self.zone).replace(microsecond=0)

    def is_clock_behind(self) -> bool:
        """Whether the last change is still to come by it. What it takes for a fast clock's doing may then be real."""
        last = self.vault.value("SELECT made_at FROM changeset ORDER BY number DESC LIMIT 1")
        return bool(last and last > codec.stored(self.now()))

    def voice(self) -> Voice:
        return Voice(self.settings.language, self.now().date())

    def has_hook(self, event: Event) -> bool:
        return event in self.settings.hooks.commands

    def change(self, verb: str, actor: Actor | None = None) -> AbstractContextManager[Changes]:
        """One transaction and one changeset. `verb` is what the log says was done: "completed"."""
        from aldus_cli.store.privacy import Guard

        if self.within:
            self.within.verb = verb
            return nullcontext(self.within)
        guard = Guard(lambda ids: self.prompts.notice(self.credential_notice(ids)), self.follow_privacy)
        changes = Changes(self.vault, actor or self.actor, self.settings.device, self.now(), verb, guard)
        changes.client = self.client if changes.actor == self.actor else None
        changes.read = self._commitments
        return changes.transaction(self._index)

    def follow_privacy(self) -> None:
        if self.on_privacy:
            self.on_privacy(self)

    def credential_notice(self, ids: Sequence[int | None]) -> str:
        """A dry run has no ids."""
        say = self.voice()
        if None in ids:
            return say("What seems to hold a credential would be private.")
        named = ", ".join(map(str, ids[:_MOST_NAMED])) + ", …" * (len(ids) > _MOST_NAMED)
        text = "Private, since it seems to hold a credential: {ids}. If it need not be: aldus edit {id} --no-private"
        return say(text, ids=named, id=ids[0] if len(ids) == 1 else "ID")

    def _commitments(self, uuids: list[str]) -> list[Commitment]:
        from aldus_cli.store import records

        return records.find(self, Commitment, uuid=uuids)

    def _index(self, owners: list[str]) -> None:
        from aldus_cli.store.index import upkeep

        upkeep.refresh(self.vault, self.zone, owners)


class Feature:
    def __init__(self, workspace: Workspace) -> None:
        self._ws = workspace
