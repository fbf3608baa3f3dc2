"""A file as the blocks that learning reads."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import IO

from aldus_cli.features.documents import chats, prose
from aldus_cli.features.documents.prose import Speaker
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.text import MAX_TEXT_BYTES, checked, is_blank
from aldus_cli.text.decoding import decode

# A session's transcript is mostly tool output, so a file may be much larger than the prose in it.
MOST_BYTES = 64 * 2**20
MOST_PROSE = 2 * 2**20
MOST_LINES = 500_000
MOST_SENTENCES = 100_000
_STDIN = "stdin"


class Document:
    def __init__(self, data: bytes, path: Path | None, name: str | None, encoding: str | None = None) -> None:
        what = _printable(path.name) if path else "The text"
        if len(data) > MOST_BYTES:
            raise Refused(f"{what} is over the limit of {MOST_BYTES // 2**20} MiB. Split it into smaller files.")
        text, self.encoding = decode(data, what, encoding)
        if is_blank(text):
            raise InvalidInput(f"{what} is empty.")
        if text.count("\n") > MOST_LINES:
            raise Refused(f"{what} has over {MOST_LINES:,} lines. Split it into smaller files.")
        turns = chats.turns(text, what)
        self.kind = "document" if turns is None else "chat"
        self.blocks = _blocks([(Speaker.DOCUMENT, text)] if turns is None else turns, what)
        given = None if name is None else _printable(checked(name, "The name").strip())
        self.name = given or (what if path else _STDIN)
        self.address = given or (_printable(str(path.resolve())) if path else f"{_STDIN}:{self.digest}")

    @classmethod
    def of(cls, file: str | Path | IO[bytes], name: str | None, encoding: str | None = None) -> "Document":
        if not isinstance(file, str | Path):
            return cls(file.read(MOST_BYTES + 1), None, name, encoding)
        try:
            with Path(file).open("rb") as opened:
                data = opened.read(MOST_BYTES + 1)
        except FileNotFoundError:
            raise NotFound(f"There is no file {file}.") from None
        except OSError as error:
            raise Refused(f"Cannot read {file}: {error.strerror}.") from None
        return cls(data, Path(file), name, encoding)

    @cached_property
    def digest(self) -> str:
        said = (f"{block.speaker}{block.hint}{one.digest}" for block in self.blocks for one in block.sentences)
        return hashlib.sha256("".join(said).encode()).hexdigest()

    @cached_property
    def sentences(self) -> set[str]:
        return {sentence.digest for block in self.blocks for sentence in block.sentences}


def _blocks(turns: list[chats.Turn], what: str) -> list[prose.Block]:
    if sum(len(text) for _, text in turns) > MOST_PROSE:
        raise Refused(f"{what} has over {MOST_PROSE:,} characters of text. Split it into smaller files.")
    found, sentences = [], 0
    for block in (block for speaker, text in turns for block in prose.blocks(text, speaker)):
        found.append(block)
        if (sentences := sentences + len(block.sentences)) > MOST_SENTENCES:
            raise Refused(f"{what} has over {MOST_SENTENCES:,} sentences. Split it into smaller files.")
    if any(len(block.text[slice(*one.span)].encode()) > MAX_TEXT_BYTES for block in found for one in block.sentences):
        raise Refused(f"{what} has a sentence of over {MAX_TEXT_BYTES // 1024} KiB, so it does not seem to be prose.")
    return found


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)
