"""In place of the dashboard, while the vault does not open."""

from __future__ import annotations

from collections.abc import Iterator

from textual.widget import Widget

from aldus_cli.features.capture.receipt import KEY_IS_MISSING
from aldus_cli.model.errors import KeyMissing, VaultLocked
from aldus_cli.model.settings import KeyStore
from aldus_tui.backend import explain
from aldus_tui.dialogs.base import Dialog
from aldus_tui.drawing.rows import BLANK, paragraph
from aldus_tui.ui import UI
from aldus_tui.widgets.bars import Hint
from aldus_tui.widgets.field import Field
from aldus_tui.widgets.rows import Rows


class Unlock(Dialog):
    closes_on_a_click_outside = False

    def __init__(self, ui: UI, error: Exception, store: KeyStore | None) -> None:
        self._is_locked = isinstance(error, VaultLocked)
        self._asks = self._is_locked and store == KeyStore.PASSPHRASE
        hints = [Hint("enter", "unlock" if self._asks else "try again", "enter")]
        hints += [Hint("^n", "capture while locked", "ctrl+n")] if self._is_locked and store else []
        title = "Aldus is locked" if self._is_locked else "The vault does not open"
        title = "The vault's key is missing" if isinstance(error, KeyMissing) else title
        super().__init__(ui, title, [*hints, Hint("esc", "quit", "escape")], centred=True)
        self.add_class("-opaque")
        self.field, self._error = Field(placeholder="Passphrase", secret=True), error
        self._may_seal = self._is_locked and store is not None

    def body(self) -> Iterator[Widget]:
        why = Rows(gutter=False)
        why.can_focus = False
        why.show([BLANK, paragraph("Type the vault's passphrase." if self._asks else explain(self._error)), BLANK])
        yield from (why, self.field) if self._asks else (why,)

    async def press(self, key: str) -> bool:
        if key == "ctrl+n" and self._may_seal:
            from aldus_tui.dialogs.capture import Capture

            await Capture(self.ui, on_sealed=self._say_sealed).open()
        elif key == "escape" or (key == "q" and not self._asks):
            self.ui.exit(return_code=getattr(self._error, "exit_code", 1))
        else:
            return False
        return True

    def _say_sealed(self) -> None:
        is_missing = isinstance(self._error, KeyMissing)
        self.problem.say(KEY_IS_MISSING if is_missing else "Sealed. It will be filed when the vault is unlocked.")

    async def submit(self) -> None:
        passphrase = self.field.text
        self.field.value = ""
        self.problem.say("Unlocking…")
        try:
            await self.ui.backend.unlock(passphrase or None)
        except VaultLocked as error:
            self._error = error
            raise
        await self.close()
        self.ui.refresher.start()
