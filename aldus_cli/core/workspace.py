"""What every feature is handed: the open vault, the settings, the clock and who is acting."""

from contextlib import AbstractContextManager
from datetime import datetime, tzinfo

from aldus_cli.core.domain.errors import InvalidInput
from aldus_cli.core.domain.frozen import frozen
from aldus_cli.core.domain.records import Actor
from aldus_cli.core.domain.settings import Event, Prompts, Settings
from aldus_cli.core.language.voice import Voice
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.vault.database import Vault


@frozen
class Workspace:
    vault: Vault
    settings: Settings
    prompts: Prompts
    actor: Actor = Actor.USER
    client: str | None = None  # the program through which an assistant acts

    @property
    def zone(self) -> tzinfo:
        return self.settings.zone

    def now(self) -> datetime:
        now = self.settings.clock()
        if now.tzinfo is None:
            raise InvalidInput("The clock must return an aware datetime.")
        return now.astimezone(self.zone).replace(microsecond=0)

    def voice(self) -> Voice:
        return Voice(self.settings.language, self.now().date())

    def has_hook(self, event: Event) -> bool:
        return event in self.settings.hooks.commands

    def change(self, verb: str, actor: Actor | None = None) -> AbstractContextManager[Changes]:
        """One transaction and one changeset. `verb` is what the log says was done: "completed"."""
        changes = Changes(self.vault, actor or self.actor, self.settings.device, self.now(), verb)
        changes.client = self.client if changes.actor == self.actor else None
        return changes.transaction(self._index)

    def _index(self, owners: list[str]) -> None:
        from aldus_cli.core.index import keeping

        keeping.refresh(self.vault, self.zone, owners)


class Feature:
    def __init__(self, workspace: Workspace) -> None:
        self._ws = workspace
