"""capture."""

from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, SentenceCommand, family, option
from aldus_cli.cli.prompts import may_interrupt, opened, opened_for_a_dry_run
from aldus_cli.cli.record_lines import receipt_lines
from aldus_cli.cli.text_input import text_from
from aldus_cli.model import records
from aldus_cli.model.errors import InvalidInput, KeyMissing, VaultLocked, WaitInterrupted
from aldus_cli.model.records import CommitmentKind, RecordType
from aldus_cli.model.text import choice
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.app import Aldus
    from aldus_cli.features.capture.receipt import Receipt

app = family()


@app.command("add", cls=SentenceCommand, short_help="The same as capture.")
@app.command("capture", cls=SentenceCommand)
def capture(
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", show_default=False)] = None,
    kind: Annotated[str | None, option("--as", "TYPE", "commitment, thought, decision or memory.")] = None,
    its_kind: Annotated[str | None, option("--kind", "KIND", "task, appointment, reminder, wait or away.")] = None,
    literal: Annotated[bool, typer.Option("--literal", help="Read no dates, projects or tags out of it.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be filed, and keep nothing.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Mark what is filed as private.")] = False,
    as_json: Json = False,
) -> None:
    """Write down a task, thought, decision or fact in your words.

    It may hold commitments, thoughts, decisions and memories. With `-` the text comes from stdin, and with none
    from your editor. Quote a text that holds ' " # ; & or $. Options go before or after the text. While the
    vault is locked the text is sealed, and filed at the next unlock.

    \b
    aldus capture Send Dana the contract by Friday 3pm
    aldus capture "I prefer window seats"
    aldus capture --as thought the demo went well
    aldus capture --kind appointment dentist friday 3pm
    pbpaste | aldus capture -
    """
    if its_kind and records.stated(kind)[0] not in (None, RecordType.COMMITMENT):
        raise InvalidInput("Only a commitment has such a kind. Give --as or --kind, not both.")
    type, named = records.stated(choice(CommitmentKind, its_kind, "a kind of commitment") if its_kind else kind)
    stated = named or type
    # Unlocking comes before the editor, so nobody writes a draft that can be neither filed nor sealed.
    text = text_from(words) if words else None
    # The closing quote may have come too late. The word is kept, in case it did not.
    private = private or bool(text and text.endswith(" --private"))
    try:
        vault = opened_for_a_dry_run() if dry_run else opened()
    except (VaultLocked, WaitInterrupted) as locked:
        if text is None and isinstance(locked, WaitInterrupted):
            raise
        _seal(locked, text, stated, literal=literal, private=private, as_json=as_json)
        return
    with vault as aldus:
        receipt = aldus.capture(text or text_from(None), stated, literal=literal, dry_run=dry_run, private=private)
        doubts = aldus.undelivered([*receipt.commitments, *receipt.updated])
        output.report(as_json, receipt, lambda: [*receipt_lines(receipt, aldus.voice()), *doubts])
        if not dry_run:
            if receipt.questions and not as_json and may_interrupt():
                _ask_at_once(aldus, receipt)
            aldus.enrich_in_background()


def _ask_at_once(aldus: "Aldus", receipt: "Receipt") -> None:
    """The text is filed by now, so no lock is held, and a question with no answer stays in the inbox."""
    say, asked = aldus.voice(), receipt.questions[0]
    if len(receipt.questions) > 1 or asked.kind != "which":
        return
    output.notice(say("Press its number now, or any other key to leave it in the inbox."))
    try:
        key = typer.getchar()
    except (EOFError, KeyboardInterrupt):
        return
    if key in map(str, range(1, len(asked.options) + 1)):
        from aldus_cli.cli.inbox import answered_lines

        answered = aldus.inbox.answer(asked.id or 0, key)
        output.report(False, answered, lambda: answered_lines(answered, say))


def _seal(
    locked: BaseException, text: str | None, kind: str | None, *, literal: bool, private: bool, as_json: bool
) -> None:
    from aldus_cli.app import Aldus
    from aldus_cli.features.capture.receipt import SEALED_WITHOUT_KEY

    loaded = settings.load()
    sealer = Aldus.sealer(settings=loaded)
    if not sealer.is_possible():
        raise locked
    output.notice(str(locked))
    receipt = sealer.capture(text or text_from(None), kind, literal=literal, private=private)
    receipt = SEALED_WITHOUT_KEY if isinstance(locked, KeyMissing) else receipt
    output.report(as_json, receipt, lambda: receipt_lines(receipt, Voice(loaded.language, loaded.clock().date())))
