"""A text as it would leave this machine.

Names that the vault holds are masked however they are written, and a value that is hidden in one place of a request is
hidden in every other.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from aldus_cli.features.llm.calls import MEANINGS, Outcome
from aldus_cli.features.llm.policy import NEVER_LEAVES
from aldus_cli.model.results import Result
from aldus_cli.store import llm, people, projects, state
from aldus_cli.store.database import Vault
from aldus_cli.text.masking import Masker, Name, Replaced, holds_secret, names_in
from aldus_cli.text.masking.names import is_plain_use
from aldus_cli.text.masking.vocabulary import is_ordinary

_NAMES = frozenset({"person", "organisation", "project"})
_PLACEHOLDER = re.compile(r"\[[A-Z]+_\d+\]")
_EDGE = "[0-9A-Za-z\u00c0-\u024f]"

Repeat = tuple[int, int, str]  # a span of what the rules left, and the placeholder that covers it

_SEEN = "names seen"
_BATCH = 2000


class RequestMasker(Masker):
    """The rules know "4821" only by the "card ending" beside it, which a quote or another sentence may lack."""

    def __init__(self, level: int, known: Iterable[Name] = ()) -> None:
        super().__init__(level, known)
        self._unread: list[str] = []
        self._covered: dict[str, dict[str, tuple[str, list[Repeat]]]] = {}

    def notice(self, text: str) -> None:
        super().notice(text)
        self._unread.append(text)

    def mask(self, text: str) -> str:
        while self._unread:
            super().mask(self._unread.pop(0))
        ruled, repeats, pieces, at = super().mask(text), [], [], 0
        for start, end, placeholder in sorted(self._repeats(ruled), key=lambda one: (one[0], -one[1])):
            if start >= at:
                repeats.append((start, end, placeholder))
                pieces += [ruled[at:start], placeholder]
                at = end
        covered = "".join(pieces) + ruled[at:]
        self._covered.setdefault(text, {})[covered] = ruled, repeats
        return covered

    def spelled(self, masked_quote: str, original: str) -> tuple[int, int] | None:
        for covered, (ruled, repeats) in self._covered.get(original, {}).items():
            for found in re.finditer(re.escape(masked_quote), covered) if masked_quote else ():
                start, end = (_before_covering(position, repeats) for position in found.span())
                if start is not None and end is not None and (span := super().spelled(ruled[start:end], original)):
                    return span
        return None

    def _repeats(self, ruled: str) -> Iterator[Repeat]:
        bare = _PLACEHOLDER.sub(lambda match: "\0" * len(match[0]), ruled)
        folded = bare.lower()
        for one in self.replaced:
            if (words := one.value.lower().split()) and words[0] in folded:
                found = (match for match in _pattern(one.value).finditer(bare) if not _is_a_word(match, one))
                yield from ((*match.span(), one.placeholder) for match in found)


def _pattern(value: str) -> re.Pattern[str]:
    before, after = (bool(re.match(_EDGE, end)) for end in (value[0], value[-1]))
    words = r"\s+".join(map(re.escape, value.split()))
    return re.compile(f"(?<!{_EDGE})" * before + words + f"(?!{_EDGE})" * after, re.IGNORECASE)


def _is_a_word(match: re.Match[str], one: Replaced) -> bool:
    """Knowing a May or a Bill takes nothing from "in May" or "the gas bill"."""
    return one.type in _NAMES and (
        is_plain_use(match.string, *match.span()) or (match[0] != one.value and is_ordinary(match[0].lower()))
    )


def _before_covering(position: int, repeats: list[Repeat]) -> int | None:
    """The inside of a placeholder has no such place."""
    for start, end, placeholder in repeats:
        if position <= start:
            break
        if position < start + len(placeholder):
            return None
        position += end - start - len(placeholder)
    return position


def _known_names(vault: Vault) -> list[Name]:
    _catch_up(vault)
    named = [Name(*name) for name in llm.names(vault)]
    named += [Name("person", name) for person in people.known(vault).people for name in person.names]
    for project in projects.load(vault):
        named += [*(Name("project", name) for name in (project.name, *project.aliases)), *names_in(project.brief or "")]
    return named


def _catch_up(vault: Vault) -> None:
    uuids, latest = llm.changed_since(vault, state.get(vault, _SEEN))
    # In batches, so that other writers get their turn over a large vault.
    for start in range(0, len(uuids), _BATCH):
        with vault.transaction():
            llm.add_names(vault, _found(vault, uuids[start : start + _BATCH]))
    state.put(vault, _SEEN, latest)


def _found(vault: Vault, uuids: list[str]) -> Iterator[tuple[str, str, str]]:
    for uuid, text, is_a_name in llm.texts_of(vault, uuids):
        yield from ((uuid, *name) for name in ([Name("person", text)] if is_a_name else names_in(text)))


@dataclass(frozen=True)
class Redaction(Result):
    text: str  # empty where nothing would be sent
    replaced: tuple[Replaced, ...]
    level: int
    kept_back: str | None = None  # why nothing would be


def masker_for(vault: Vault, level: int) -> Masker:
    return RequestMasker(level, _known_names(vault) if level > 1 else ())


def redact(vault: Vault, text: str, level: int) -> Redaction:
    if holds_secret(text):
        return Redaction("", (), NEVER_LEAVES, MEANINGS[Outcome.SECRET])
    if level == NEVER_LEAVES:
        return Redaction("", (), level, "at level 4 nothing leaves this machine")
    masker = masker_for(vault, level)
    masker.notice(text)
    return Redaction(masker.mask(text), tuple(masker.replaced), level)
