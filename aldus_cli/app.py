"""`Aldus` opens a vault, finishes what other processes left in it, and hands out the features."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, Self

from aldus_cli import settings as environment
from aldus_cli.features import upkeep
from aldus_cli.features.upkeep import DailyCopy
from aldus_cli.model.errors import StorageError
from aldus_cli.model.records import Actor, Commitment, Record
from aldus_cli.model.reminders import is_asked_for
from aldus_cli.model.settings import Clock, KeyStore, Prompts, Settings
from aldus_cli.store import actions, state, timers, vault_folder
from aldus_cli.store.files import remove_dead_drafts
from aldus_cli.store.inputs import unfiled
from aldus_cli.store.opening import HEADER, OpenVault, key_store_of, open_vault
from aldus_cli.store.workspace import Feature, Workspace

if TYPE_CHECKING:
    from aldus_cli.features.away import Away
    from aldus_cli.features.calendars.calendars import Calendars
    from aldus_cli.features.capture.capture import Capture, Inputs
    from aldus_cli.features.capture.corrections import Corrections
    from aldus_cli.features.capture.inbox import Inbox
    from aldus_cli.features.capture.receipt import Receipt
    from aldus_cli.features.capture.sealed_captures import Sealer
    from aldus_cli.features.commitments.deferrals import Deferring
    from aldus_cli.features.commitments.work import Work
    from aldus_cli.features.documents.learn import Learning
    from aldus_cli.features.documents.transaction import Lesson
    from aldus_cli.features.formats.exchange import Exchange
    from aldus_cli.features.gate.actions import Action
    from aldus_cli.features.gate.approvals import Gate
    from aldus_cli.features.gate.trust import Tokens, Trust
    from aldus_cli.features.jobs.reminders import Reminders
    from aldus_cli.features.jobs.tick import Tick
    from aldus_cli.features.llm.models import Models
    from aldus_cli.features.llm.redaction import Redaction
    from aldus_cli.features.memory.brief import Brief
    from aldus_cli.features.memory.memories import Memories
    from aldus_cli.features.notes.mirror import Mirror
    from aldus_cli.features.people.people import People
    from aldus_cli.features.planner.pins import Pins
    from aldus_cli.features.planner.planner import Planner
    from aldus_cli.features.planner.results import Day, Now
    from aldus_cli.features.records.bulk import Where
    from aldus_cli.features.records.history import History
    from aldus_cli.features.records.projects import Projects
    from aldus_cli.features.records.records import Records
    from aldus_cli.features.records.thoughts_and_decisions import Decisions, Thoughts
    from aldus_cli.features.records.timesheet import Timesheet
    from aldus_cli.features.search.hits import Hit
    from aldus_cli.features.search.query import Bound
    from aldus_cli.features.search.reply import Reply
    from aldus_cli.features.search.search import Searching
    from aldus_cli.features.steps import Steps
    from aldus_cli.installation import Installation
    from aldus_cli.model.records import Memory
    from aldus_cli.operations.agent import Agent
    from aldus_cli.store.backups.archive import Backup
    from aldus_cli.store.exports.export import Export
    from aldus_cli.store.keys.management import Keys
    from aldus_cli.text.voice import Voice


class _Lazy:
    """A feature that is imported and made on first use, so that a command loads only its own."""

    def __init__(self, path: str, *uses: str) -> None:
        """`uses` name the methods of other features that it is handed. They load only when they are called."""
        self._path, self._uses = path, uses

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, aldus: Aldus | None, owner: type) -> Any:
        """`Aldus.work` is the feature's class, and `aldus.work` this vault's instance of it."""
        module, _, name = self._path.rpartition(".")
        kind = getattr(import_module(module), name)
        if aldus is None:
            return kind

        def call(method: str, **options: Any) -> Any:
            return attrgetter(method)(aldus)(**options)

        return vars(aldus).setdefault(self._name, kind(aldus._ws, *(partial(call, one) for one in self._uses)))


_feature: Any = _Lazy  # so that each attribute has the type that it is annotated with


class Aldus(Feature):
    """An open vault. Use it as a context manager, or call `close`."""

    records: Records = _feature("aldus_cli.features.records.records.Records", "planner.catch_up")
    work: Work = _feature("aldus_cli.features.commitments.work.Work")
    timesheet: Timesheet = _feature("aldus_cli.features.records.timesheet.Timesheet")
    deferring: Deferring = _feature("aldus_cli.features.commitments.deferrals.Deferring")
    where: Where = _feature("aldus_cli.features.records.bulk.Where", "planner.catch_up")
    steps: Steps = _feature("aldus_cli.features.steps.Steps")
    away: Away = _feature("aldus_cli.features.away.Away", "_risks_of")
    planner: Planner = _feature("aldus_cli.features.planner.planner.Planner")
    pins: Pins = _feature("aldus_cli.features.planner.pins.Pins")
    calendars: Calendars = _feature("aldus_cli.features.calendars.calendars.Calendars")
    thoughts: Thoughts = _feature("aldus_cli.features.records.thoughts_and_decisions.Thoughts")
    decisions: Decisions = _feature("aldus_cli.features.records.thoughts_and_decisions.Decisions")
    projects: Projects = _feature("aldus_cli.features.records.projects.Projects")
    people: People = _feature("aldus_cli.features.people.people.People")
    inbox: Inbox = _feature("aldus_cli.features.capture.inbox.Inbox", "planner.catch_up", "mirror.taken_in")
    corrections: Corrections = _feature("aldus_cli.features.capture.corrections.Corrections")
    memories: Memories = _feature("aldus_cli.features.memory.memories.Memories")
    gate: Gate = _feature("aldus_cli.features.gate.approvals.Gate")
    trust: Trust = _feature("aldus_cli.features.gate.trust.Trust")
    history: History = _feature("aldus_cli.features.records.history.History")
    inputs: Inputs = _feature("aldus_cli.features.capture.capture.Inputs")
    models: Models = _feature("aldus_cli.features.llm.models.Models")
    tokens: Tokens = _feature("aldus_cli.features.gate.trust.Tokens")
    searching: Searching = _feature("aldus_cli.features.search.search.Searching")
    learning: Learning = _feature("aldus_cli.features.documents.learn.Learning")
    exchange: Exchange = _feature("aldus_cli.features.formats.exchange.Exchange", "planner.today")
    mirror: Mirror = _feature("aldus_cli.features.notes.mirror.Mirror")
    reminders: Reminders = _feature("aldus_cli.features.jobs.reminders.Reminders")
    _capture: Capture = _feature("aldus_cli.features.capture.capture.Capture", "_answer")

    @classmethod
    def open(
        cls,
        home: environment.Home = None,
        clock: Clock | None = None,
        *,
        settings: Settings | None = None,
        prompts: Prompts | None = None,
        create: bool = True,
    ) -> Self:
        """Open the vault, making it on first use unless `create` is false.

        Settings come from the environment and config.toml unless given.
        """
        settings = settings or environment.load(home)
        settings = replace(settings, clock=clock) if clock else settings
        prompts = prompts or Prompts()
        vault = open_vault(settings, prompts, create=create)
        aldus = cls(Workspace(vault, settings, prompts, on_privacy=_follow_privacy, effects_of=_effects_of))
        if settings.daily_copy:
            vault.on_change = DailyCopy(aldus._ws, vault)
        try:
            aldus.resume()
        except BaseException:
            aldus.close()
            raise
        return aldus

    @staticmethod
    def sealer(home: environment.Home = None, *, settings: Settings | None = None) -> Sealer:
        """Captures for a vault that `open` found locked."""
        from aldus_cli.features.capture.sealed_captures import Sealer

        return Sealer(settings or environment.load(home))

    @classmethod
    def keys(
        cls, home: environment.Home = None, *, settings: Settings | None = None, prompts: Prompts | None = None
    ) -> Keys:
        """Apart from an open vault, since a lost key opens none and a rotation needs them all closed."""
        from aldus_cli.store.keys.management import Keys

        settings, prompts = settings or environment.load(home), prompts or Prompts()

        def file_sealed(vault: OpenVault) -> None:
            aldus = cls(Workspace(vault, settings, prompts))
            aldus._take_in_sealed(vault.key)
            aldus._file_leftovers()

        return Keys(settings, prompts, file_sealed)

    @staticmethod
    def key_store_in(settings: Settings) -> KeyStore | None:
        """Where the vault's key is kept, without unlocking it. None before there is a vault."""
        return key_store_of(settings.data_dir) if (settings.data_dir / HEADER).exists() else None

    @staticmethod
    def installation(
        home: environment.Home = None, *, settings: Settings | None = None, prompts: Prompts | None = None
    ) -> Installation:
        """The config, cron, `doctor` and `restore`, which must work when the vault does not open."""
        from aldus_cli.installation import Installation

        return Installation(home, settings, prompts or Prompts())

    def revision(self) -> tuple[int, int, tuple[Path, ...]]:
        """Differs from the last one if another process has written to the vault or sealed a capture. It is cheap."""
        vault = self._ws.vault
        return vault.follow(), vault.data_version(), tuple(vault_folder.sealed_captures(self.folder))

    def resume(self) -> None:
        """Finish what other processes left. Opening does this, so only a program that stays open need call it."""
        self._ws.vault.follow()
        with suppress(StorageError):  # a read-only vault must still open
            upkeep.catch_up(self._ws)
        remove_dead_drafts(self.folder / vault_folder.IMPORT)
        self._finish_actions()
        self._finish_privacy()
        if isinstance(self._ws.vault, OpenVault):
            self._take_in_sealed(self._ws.vault.key)
        self._file_leftovers()

    def close(self) -> None:
        self._ws.vault.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        type: str | None = None,
        project: str | None = None,
        first: Bound = None,
        last: Bound = None,
    ) -> list[Hit]:
        """The best first. `first` and `last` are the days between which a record was captured, both included."""
        return self.searching.search(query, limit, type=type, project=project, first=first, last=last)

    def capture(
        self,
        text: str,
        kind: str | None = None,
        *,
        literal: bool = False,
        dry_run: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Receipt:
        """File what the text says. `kind` states its type, or a commitment's kind such as "appointment".

        `literal` reads no dates or marks out of it.
        With the same `key` again it files nothing, and returns the same records.
        """
        filed = self._capture.capture(text, kind, literal=literal, dry_run=dry_run, private=private, key=key)
        if dry_run or self._ws.actor != Actor.USER or not (filed.commitments or filed.updated):
            return filed
        risks = self._risks_of(filed.commitments, filed.updated)
        return replace(filed, notes=filed.notes + risks, risks=risks)

    def _risks_of(self, new: Sequence[Commitment], updated: Sequence[Commitment] = ()) -> tuple[str, ...]:
        from aldus_cli.features.planner.new_risks import after_adding

        return tuple(after_adding(self._ws, new, updated))

    def watching_deadlines(self, *about: int, when: bool = True) -> AbstractContextManager[list[str]]:
        """After the block, the list has a line for each deadline that was put at risk in it. `when` can turn it off."""
        from aldus_cli.features.planner.new_risks import watching

        return watching(self._ws, about) if when else nullcontext([])

    def _answer(self, question: str) -> Reply | None:
        from aldus_cli.features.answers.answer import of_own_work

        return of_own_work(self._ws, question)

    def enrich_in_background(self) -> None:
        """If a model is on, start a process that has it read what is new. Without this, `tick` or `enrich` does."""
        from aldus_cli.store import enrichment, llm

        vault = self._ws.vault
        if isinstance(vault, OpenVault) and {"main", "private"} & llm.policy(vault).keys():
            from aldus_cli.features.llm.queue import start_worker

            start_worker(self._ws, vault.key)
            if any(status != "failed" and why == "over_budget" for status, why, *_ in enrichment.unfinished(self._ws)):
                self._ws.prompts.notice("Today's token allowance is used up, so the model will read this tomorrow.")

    def ask(self, question: str, *, private: bool = False, offline: bool = False) -> Reply:
        """An answer that cites records. With no model for it, or `offline`, there is only the best evidence."""
        return self.models.ask(question, private=private, offline=offline)

    def redact(self, text: str, level: int | None = None) -> Redaction:
        """The text as it would be sent to a remote model."""
        return self.models.redact(text, level)

    def learn(self, file: str | Path | IO[bytes], **options: Any) -> Lesson:
        """File the decisions and memories in a document or a chat. The options are those of `Learning.learn`."""
        return self.learning.learn(file, **options)

    def today(self) -> Day:
        """The plan for the day."""
        return self.planner.today()

    def now(self) -> Now:
        """The one commitment to turn to now, and why."""
        return self.planner.now()

    def context(
        self, query: str | None = None, *, assistant: bool = False, project: str | None = None, limit: int = 12_000
    ) -> Brief:
        """A Markdown brief of at most `limit` characters. An `assistant`'s obeys scopes and has nothing private."""
        from aldus_cli.features.memory.brief import brief

        return brief(self._ws, query, project=project, reader=Actor.ASSISTANT if assistant else Actor.USER, limit=limit)

    def acting_as(self, actor: Literal["assistant", "model"], client: str | None = None) -> Agent:
        """The vault within an assistant's limits. The log names the `client`."""
        from aldus_cli.operations.agent import Agent

        name = " ".join("".join(filter(str.isprintable, client or "")).split())[:60]
        return Agent(replace(self._ws, actor=Actor(actor), client=name or None))

    def waiting_actions(self) -> list[Action]:
        """As `gate.waiting`, without loading the gate when there are none."""
        return self.gate.waiting() if actions.count_waiting(self._ws) else []

    def notices(self, *, fleeting: bool = False) -> list[str]:
        """What ran unasked since the user was last told. At level 4 it is left for the day's plan.

        Also any conflict copy of the vault that is new.
        """
        is_untold = actions.any_untold(self._ws.vault)
        notices = self.gate.tell() if is_untold and self.trust.autonomy().level < 4 else []
        notices += upkeep.untold_conflicts(self._ws, fleeting=fleeting)
        if state.has(self._ws.vault, state.NEWLY_PRIVATE):
            from aldus_cli.store import credential_screening

            notices += credential_screening.notice(self._ws)
        return notices

    def export(self, *terms: str, type: str | None = None) -> Export:
        """Everything, or what a filter leaves. `exchange` has the other formats, and importing."""
        from aldus_cli.store.exports.export import export

        return export(self._ws, self.exchange.chosen(*terms, type=type) if terms or type else None)

    def backup(self, file: str | Path, passphrase: str, *, force: bool = False) -> Backup:
        """Write one verified file that opens anywhere with this passphrase."""
        from aldus_cli.store.backups.archive import back_up

        return back_up(self._ws, Path(file), passphrase, force=force)

    def tick(self) -> Tick:
        """Refresh calendars, make the morning plan and send reminders."""
        from aldus_cli.features.jobs.tick import tick

        return tick(self._ws)

    def left_running(self) -> dict[int, str]:
        """A line about each timer that seems forgotten, by its commitment's id. It changes nothing."""
        return timers.left_running(self._ws)

    def undelivered(self, records: Iterable[Record]) -> list[str]:
        """A line for a receipt, if any of these has a reminder and nothing can be counted on to deliver it."""
        if not any(isinstance(one, Commitment) and is_asked_for(one) for one in records):
            return []
        from aldus_cli.features.jobs.runs import doubt

        return [line] if (line := doubt(self._ws.settings, self.voice())) else []

    def time(self) -> datetime:
        return self._ws.now()

    @property
    def key_store(self) -> KeyStore:
        return key_store_of(self.folder)

    @property
    def folder(self) -> Path:
        return self._ws.settings.data_dir

    def voice(self) -> Voice:
        """Spells dates and phrases in the user's language."""
        return self._ws.voice()

    def _finish_privacy(self) -> None:
        """An upgrade leaves records to be screened, and a kill can leave a private record's note in the mirror."""
        try:
            if state.has(self._ws.vault, state.UNSCREENED):
                from aldus_cli.store.credential_screening import screen

                screen(self._ws)
            elif state.has(self._ws.vault, state.PRIVACY_CHANGED):
                self._ws.follow_privacy()
        except StorageError as error:
            self._ws.prompts.notice(f"Some records are yet to be made private. {error}")

    def _finish_actions(self) -> None:
        """A kill can leave an approved action not yet run, or erased words not yet scrubbed."""
        if actions.any_running(self._ws.vault) or state.has(self._ws.vault, state.UNSCRUBBED):
            from aldus_cli.features.gate.executors import resume

            try:
                resume(self._ws)
            except StorageError as error:
                self._ws.prompts.notice(f"An approved action is not finished yet. {error}")

    def _take_in_sealed(self, key: bytes) -> None:
        if vault_folder.sealed_captures(self.folder):
            from aldus_cli.features.capture.sealed_captures import take_in

            take_in(self._ws, key)

    def _file_leftovers(self) -> None:
        """A crash can leave an input kept but not filed. Reading must still work where filing cannot."""
        for source in unfiled(self._ws):
            try:
                receipt = self._capture.file(source)
            except StorageError as error:
                self._ws.prompts.notice(f"Input {source.number} is saved but not filed yet. {error}")
                return
            filed = (*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories)
            if hidden := [one.id for one in filed if one.private and not source.private]:
                self._ws.prompts.notice(self._ws.credential_notice(hidden))


def _effects_of(ws: Workspace, memory: Memory) -> list[str]:
    from aldus_cli.features.planner.effects import effects

    return effects(ws, memory)


def _follow_privacy(ws: Workspace) -> None:
    from aldus_cli.store import note_files, privacy

    vault = ws.vault
    if note_files.is_locked_here() or not (changed := state.get(vault, state.PRIVACY_CHANGED)):
        return
    from aldus_cli.features.notes.mirror import withdraw

    try:
        withdraw(replace(ws, actor=Actor.USER, client=None, on_privacy=None), changed)
        with vault.transaction():
            privacy.note_in_journal(vault, ws.settings.data_dir, changed)
            if state.get(vault, state.PRIVACY_CHANGED) == changed:
                state.drop(vault, state.PRIVACY_CHANGED)
    except StorageError as error:
        ws.prompts.notice(f"The change of privacy is made, and the next command will finish it. {error}")
