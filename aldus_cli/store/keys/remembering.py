"""Prompts that keep the passphrase that was typed, for work that needs it a second time."""

from aldus_cli.model.settings import KeyStore, Prompts


class Remembering(Prompts):
    def __init__(self, prompts: Prompts) -> None:
        self._prompts = prompts
        self.typed: str | None = None

    def is_attended(self) -> bool:
        return self._prompts.is_attended()

    def passphrase(self, *, new: bool) -> str | None:
        self.typed = self._prompts.passphrase(new=new)
        return self.typed

    def choose_key_store(self, problem: str) -> KeyStore | None:
        return self._prompts.choose_key_store(problem)

    def notice(self, message: str) -> None:
        self._prompts.notice(message)
