"""Names to look for in any letter case, held in a dictionary so that their number costs nothing."""

import re
from collections.abc import Iterator

from aldus_cli.core.language.masking.spans import HAN, Name, Span

_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


class Known:
    def __init__(self) -> None:
        self._types: dict[str, str] = {}

    def add(self, name: Name) -> None:
        for part in _UNIT.findall(name.value):
            self._types.setdefault(part.casefold(), name.type)

    def spans(self, text: str) -> Iterator[Span]:
        for unit in _UNIT.finditer(text):
            if type := self._types.get(unit[0].casefold()):
                yield Span(*unit.span(), type)
