"""`redact`: a text as it would leave."""

from dataclasses import dataclass

from aldus_cli.features.llm import names
from aldus_cli.features.llm.covering import Cover
from aldus_cli.features.llm.outcomes import MEANINGS, Outcome
from aldus_cli.features.llm.policy import NEVER_LEAVES
from aldus_cli.model.results import Result
from aldus_cli.store.database import Vault
from aldus_cli.text.masking import Masker, Replaced, holds_secret


@dataclass(frozen=True)
class Redaction(Result):
    text: str  # empty where nothing would be sent
    replaced: tuple[Replaced, ...]
    level: int
    kept_back: str | None = None  # why nothing would be


def masker_for(vault: Vault, level: int) -> Masker:
    return Cover(level, names.known(vault) if level > 1 else ())


def redact(vault: Vault, text: str, level: int) -> Redaction:
    if holds_secret(text):
        return Redaction("", (), NEVER_LEAVES, MEANINGS[Outcome.SECRET])
    if level == NEVER_LEAVES:
        return Redaction("", (), level, "at level 4 nothing leaves this machine")
    masker = masker_for(vault, level)
    masker.notice(text)
    return Redaction(masker.mask(text), tuple(masker.replaced), level)
