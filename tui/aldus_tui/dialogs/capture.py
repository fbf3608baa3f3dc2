"""The capture line, with a preview of what would be filed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rich.text import Text
from textual.widget import Widget

from aldus_cli.app import Aldus
from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.search.reply import Reply
from aldus_cli.model.errors import AldusError
from aldus_cli.model.records import Record
from aldus_cli.model.text import excerpt, is_blank
from aldus_cli.text.voice import Voice
from aldus_cli.wording.events import when
from aldus_cli.wording.records import heading, in_short, what_became_of
from aldus_tui.dialogs.base import Dialog
from aldus_tui.drawing.rows import Row, fit, label, line, paragraph, spread
from aldus_tui.ui import UI, Draft
from aldus_tui.widgets.bars import Hint
from aldus_tui.widgets.field import Field
from aldus_tui.widgets.rows import Rows

_KINDS = (None, "commitment", "thought", "decision", "memory")
_LONGEST_PREVIEWED = 4000
_EXAMPLES = (
    "Send Dana the contract by Friday 3pm +launch",
    "water the plants every Sunday",
    "I never take calls before 10",
)


class Capture(Dialog):
    """With `on_sealed` it is for a locked vault, and has no preview."""

    def __init__(self, ui: UI, *, on_sealed: Callable[[], None] | None = None) -> None:
        super().__init__(ui, "Capture, to be filed once the vault opens" if on_sealed else "Capture", [])
        self.field, self.preview = Field(ui.draft.text, "Type a sentence"), Rows(gutter=False)
        self.preview.can_focus = False
        self.preview.styles.height = 4
        self.list, self._on_sealed = self.preview, on_sealed

    def body(self) -> Iterator[Widget]:
        yield from (self.field, self.preview)
        self.changed()

    async def press(self, key: str) -> bool:
        draft = self.ui.draft
        if key in ("tab", "shift+tab"):
            draft.kind = _KINDS[(_KINDS.index(draft.kind) + (1 if key == "tab" else -1)) % len(_KINDS)]
        elif key == "ctrl+l":
            draft.private = not draft.private
        else:
            return False
        self.changed()
        return True

    def changed(self) -> None:
        draft, value = self.ui.draft, self.field.value
        if draft.text and not value:
            draft.kind = None
        draft.text = self.field.text
        self.hints.show(
            [
                Hint("enter", "file", "enter"),
                Hint("tab", f"type: {draft.kind or 'as read'}", "tab"),
                Hint("^l", f"private: {'yes' if draft.private else 'no'}", "ctrl+l"),
                Hint("esc", "keep for later" if draft.text else "close", "escape"),
            ]
        )
        text, kind, private = draft.text, draft.kind, draft.private
        if is_blank(text) or self._on_sealed or len(text) > _LONGEST_PREVIEWED:
            examples = [label((f"  {example}", "muted")) for example in _EXAMPLES]
            rows = (
                [label(("For example:", "muted")), *examples] if is_blank(text) else [label(("No preview.", "muted"))]
            )
            self.ui.refresher.cancel("preview")
            self._show(value, ((), rows))
        else:
            self.ui.refresher.fetch(
                "preview", lambda aldus: _preview(aldus, text, kind, private), lambda found: self._show(value, found)
            )

    async def submit(self) -> None:
        text, kind, private = self.field.text, self.ui.draft.kind, self.ui.draft.private
        if not is_blank(text) and self._on_sealed:
            await self.ui.backend.seal(text, kind, private=private)
            self._on_sealed()
        elif not is_blank(text):
            await self.ui.changer.make(lambda aldus: _file(aldus, text, kind, private))
        self.ui.draft = Draft()
        await self.close()

    def _show(self, value: str, found: tuple[tuple[tuple[int, int], ...], list[Row]]) -> None:
        self.field.pick_out(value, found[0])
        self.preview.show(found[1], afresh=True)


def _preview(aldus: Aldus, text: str, kind: str | None, private: bool) -> tuple[tuple[tuple[int, int], ...], list[Row]]:
    try:
        receipt, say = aldus.capture(text, kind, dry_run=True, private=private), aldus.voice()
    except AldusError as error:
        return (), [paragraph(str(error), "error")]
    return receipt.time_spans, [
        *(_answer_rows(receipt.answer, say) if receipt.answer else ()),
        *(_row(say(record.type.value), record, say) for record in _new(receipt)),
        *(_row(f"repeats {record.id}", record, say) for record in receipt.duplicates),
        *(_row(f"updates {one.id}", one, say, what_became_of(one, receipt, say)) for one in receipt.updated),
        *(paragraph(question.text, "muted", fit(("will ask", "heading"), 12)) for question in receipt.questions),
        *(paragraph(note, "muted") for note in receipt.notes if "aldus " not in note),
    ]


def _file(aldus: Aldus, text: str, kind: str | None, private: bool) -> str:
    receipt = aldus.capture(text, kind, private=private)
    aldus.enrich_in_background()
    return _told(receipt, aldus.voice())


def _answer_rows(reply: Reply, say: Voice) -> list[Row]:
    events = (paragraph(f"{when(event, say)}  {event.title}", "muted") for event in reply.events)
    return [paragraph(reply.answer or "", "heading"), *events, *(_row(str(r.id), r, say) for r in reply.evidence)]


def _new(receipt: Receipt) -> list[Record]:
    return [*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories]


def _row(what: str, record: Record, say: Voice, effect: str = "") -> Row:
    def draw(width: int) -> list[Text]:
        return [
            line(fit((what, "heading"), 12), spread(record.text, (effect or in_short(record, say), "risk"), width - 12))
        ]

    return Row(draw)


def _told(receipt: Receipt, say: Voice) -> str:
    def named(record: Record) -> str:
        return ", ".join(filter(None, [f"{record.id} “{excerpt(record.text, 40)}”", in_short(record, say)]))

    new = _new(receipt)
    said = [f"Filed {named(new[0])}." if len(new) == 1 else f"{heading(receipt, say)}."] if new else []
    said += [receipt.answer.answer or ""] if receipt.answer else []
    said += [f"Already filed as {named(record)}." for record in receipt.duplicates[:2]]
    said += [f"{one.id} “{excerpt(one.text, 40)}”: {what_became_of(one, receipt, say)}." for one in receipt.updated[:2]]
    return " ".join([*said, *receipt.risks, *(["A question waits on Home."] if receipt.questions else [])])
