"""Capture: keep the words, read them, and file the reading. Inputs can be looked up as they were typed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from aldus_cli.features.capture.drafts import as_stated
from aldus_cli.features.capture.filing import Filing
from aldus_cli.features.capture.life import VaultLife
from aldus_cli.features.capture.receipt import Filed, Receipt
from aldus_cli.features.records.sight import Sight
from aldus_cli.features.search.reply import Reply
from aldus_cli.model.errors import AldusError, InvalidInput, NotFound, Refused, StorageError, VaultDamaged
from aldus_cli.model.records import OCCASIONS, Actor, RecordType, stated
from aldus_cli.model.text import checked
from aldus_cli.model.visibility import HOOK
from aldus_cli.store import corrections, inputs, projects, records
from aldus_cli.store.inputs import Input, Typed
from aldus_cli.store.live_vault import VaultReplaced
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text import reader
from aldus_cli.text.reading import Context, Correction, Life, Part, Reader, Reading, whole


def context_of(ws: Workspace, source: Input) -> Context:
    ws = _as_its_writer(ws, source)
    known = tuple(projects.seen_by(ws.vault, ws.actor if ws.is_veiled else Actor.USER))
    learned = corrections.current(ws)
    seen = (Sight(ws).among if ws.is_veiled else set)(one.id for one in learned)
    taught = tuple(Correction(one.text, one.read_as, one.type) for one in learned if one.id in seen)
    # Only the user's own words are read against their work, and so only those can change it.
    life = VaultLife(ws, source.at) if source.actor == Actor.USER and not ws.is_veiled else Life()
    return Context(source.at, ws.settings.conventions, known, taught, source.stated_type, source.literal, life)


def _as_its_writer(ws: Workspace, source: Input) -> Workspace:
    """Whichever process comes to file an assistant's words, it does so with the assistant's sight."""
    return replace(ws, actor=source.actor) if source.actor == Actor.ASSISTANT else ws


def _announce(ws: Workspace, receipt: Receipt) -> None:
    from aldus_cli.features import hooks

    lists = ("commitments", "thoughts", "decisions", "memories", "questions", "duplicates", "updated")
    seen = replace(receipt, **{name: tuple(HOOK.among(getattr(receipt, name))) for name in lists})  # type: ignore[arg-type]
    seen = replace(seen, effects=tuple(one for one in seen.effects if one.id in {its.id for its in seen.updated}))
    # Times may come from the words that are withheld, and notes may quote any memory.
    hooks.announce(
        ws, "capture", lambda: replace(seen, notes=(), answer=None, times=seen.times if seen == receipt else ())
    )


class Capture:
    def __init__(
        self, ws: Workspace, answer: Callable[..., Reply | None] | None = None, read: Reader = reader.read
    ) -> None:
        self._answer = answer
        self._ws = ws
        self._reader = read

    def capture(
        self, text: str, kind: str | None, *, literal: bool, dry_run: bool, private: bool, key: str | None = None
    ) -> Receipt:
        """If another file takes the vault's place meanwhile the text goes into that, and failing that it is sealed."""
        vault = self._ws.vault
        attempt = partial(self._capture, text, kind, literal=literal, dry_run=dry_run, private=private, key=key)
        try:
            openings = vault.follow()
            with suppress(VaultReplaced):
                receipt = attempt()
                if vault.follow() == openings:
                    return receipt
            vault.follow()
            return attempt()
        except (VaultReplaced, VaultDamaged) as error:
            # A caller with a key will try again, and what is sealed is filed as the user's own.
            if dry_run or key or self._ws.actor != Actor.USER:
                raise
            raise self._sealed(error, text, kind, literal=literal, private=private) from None

    def _sealed(self, error: AldusError, text: str, kind: str | None, *, literal: bool, private: bool) -> AldusError:
        from aldus_cli.features.capture.sealed_captures import Sealer  # it loads cryptography

        try:
            Sealer(self._ws.settings).capture(text, kind, literal=literal, private=private)
        except AldusError:
            return type(error)(f"{error} Your text was not kept.")
        return type(error)(f"{error} Your text is sealed, and will be filed when the vault opens.")

    def _capture(
        self, text: str, kind: str | None, *, literal: bool, dry_run: bool, private: bool, key: str | None
    ) -> Receipt:
        ws = self._ws
        type, its_kind = stated(kind)
        source = Input(checked(text), ws.now(), ws.actor, type, literal, private, stated_kind=its_kind)
        # It is refused before it is kept, while the user can still add the time.
        for part in self._read(source, answering=False)[0].parts if its_kind in OCCASIONS else ():
            as_stated(ws, part, source)
        if dry_run:
            reading, context, answer = self._read(source, answering=True)
            return replace(Filing(ws, source, context, None).file(reading).receipt(None, reading), answer=answer)
        kept = inputs.keep(ws, source, key)
        try:
            receipt, is_first = self._file(kept, answering=True)
        except VaultReplaced:
            raise
        except StorageError as error:
            raise StorageError(f"{error} Your text is saved, and the next command will file it.") from None
        if ws.has_hook("capture") and not private and (is_first or not key):
            _announce(ws, receipt)
        return receipt

    def file(self, source: Input) -> Receipt:
        """For what was sealed or left by a crash. No hook hears of it: a hook may have sealed it, and would again."""
        return self._file(source)[0]

    def _file(self, source: Input, *, answering: bool = False) -> tuple[Receipt, bool]:
        """The receipt, and whether it was this call that filed the input."""
        reading, context, answer = self._read(source, answering=answering)
        ws = _as_its_writer(self._ws, source)
        with self._ws.change("captured", source.actor) as changes:
            if not inputs.claim(self._ws, source):
                return self._filed_by_another(source).receipt(source.number, reading), False
            try:
                with changes.attempt():
                    filed = Filing(ws, source, context, changes).file(reading)
            except (Refused, InvalidInput, ArithmeticError, ValueError) as error:
                reading = self._kept_whole(source, error)
                filed = Filing(ws, source, context, changes).file(reading)
            return replace(filed.receipt(source.number, reading), answer=answer), True

    def _read(self, source: Input, *, answering: bool) -> tuple[Reading, Context, Reply | None]:
        context = context_of(self._ws, source)
        try:
            reading = self._reader(source.text, context)
        except Exception as error:  # noqa: BLE001 (see _kept_whole)
            reading = self._kept_whole(source, error)
        if reading.too_many_parts:
            self._ws.prompts.notice(f"The text has over {reader.MOST_PARTS} parts, so it is kept as one record.")
        if not reading.asks:
            return reading, context, None
        is_heard = answering and source.actor == Actor.USER
        if is_heard and self._answer and (answer := self._answer(question=reading.asks)):
            return reading, context, answer
        # With no answer, or nobody there to read one, the question is kept.
        start = max(source.text.find(reading.asks), 0)
        kept = Part(RecordType.THOUGHT, reading.asks, (start, start + len(reading.asks)))
        return reading._replace(parts=(*reading.parts, kept)), context, None

    def _kept_whole(self, source: Input, error: Exception) -> Reading:
        """An input that could never be filed would fail every later command."""
        self._ws.prompts.notice(f"The text could not be read ({type(error).__name__}), so it is kept whole.")
        return Reading((whole(source.text, source.stated_type or RecordType.THOUGHT),))

    def _filed_by_another(self, source: Input) -> Filed:
        """This is a retry, or a command that started between our two transactions took the input for a crash's."""
        filed = Filed([], [], [], [])
        for uuid, role in inputs.cited(self._ws.vault, source):
            if record := records.by_uuid(self._ws, uuid):
                getattr(filed, role).append(record)
        return filed


class Inputs(Feature):
    def find(self, *, limit: int = 100) -> list[Typed]:
        """Newest first."""
        return inputs.as_typed(self._ws, limit=limit)

    def get(self, id: int) -> Typed:
        if found := inputs.as_typed(self._ws, number=min(id, 2**62)):
            return found[0]
        raise NotFound(f"There is no input {id}.")
