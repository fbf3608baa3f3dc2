"""A file as the blocks that learning reads.

A transcript is JSON Lines, a JSON array of messages, or lines that begin "User:" and "Assistant:".
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from aldus_cli.features.documents import prose
from aldus_cli.features.documents.prose import Speaker
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.text import MAX_TEXT_BYTES, Shape, checked, is_blank, json_shape, printable
from aldus_cli.text.decoding import decode

Turn = tuple[Speaker, str]

_ROLES = {
    **dict.fromkeys(("user", "human", "用户"), Speaker.USER),
    **dict.fromkeys(("assistant", "ai", "model", "claude", "chatgpt", "gpt", "助手"), Speaker.ASSISTANT),
}
_MACHINES = {"system", "developer", "tool", "function"}
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_TURN = re.compile(rf"(?i)(?:#+ )?\**({'|'.join(_ROLES)}|system|tool)\**(?:[:：]\**[ \t]*|[ \t]*$)")
# Lines of a Claude Code session that have the user's role and are not the user's words.
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly", "toolUseResult")
_INJECTED = re.compile(r"<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]*)?>.*?(?:</\1>|\Z)", re.S)
_BOILERPLATE = ("[Request interrupted", "Caveat: The messages below", "This session is being continued from")
_MOST = Shape(items=1_000_000, depth=200)
_FORM = 'Each message needs a "role" and a "content".'

# A session's transcript is mostly tool output, so a file may be much larger than the prose in it.
MOST_BYTES = 64 * 2**20
_MOST_PROSE = 2 * 2**20
_MOST_LINES = 500_000
_MOST_SENTENCES = 100_000
_STDIN = "stdin"


def _turns_of(text: str, name: str) -> list[Turn] | None:
    """None for a text that is not a chat."""
    if name.lower().endswith((".jsonl", ".ndjson", ".json")) or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        found, roles = [], set()
        for place, message in _messages(text, name):
            if "role" in message:
                roles.add(role := unicodedata.normalize("NFKC", str(message["role"])[:40]).lower().strip(" .:\t"))
                found.append(_turn(_ROLES.get(role), message.get("content"), place))
        if not found:
            raise InvalidInput(f"{name} holds no messages. {_FORM}")
        if (unknown := roles - _ROLES.keys() - _MACHINES) and Speaker.USER not in map(_ROLES.get, roles):
            raise InvalidInput(f'{name} has the role “{min(unknown)}” and no "user". Give your own messages that role.')
        return list(filter(None, found))
    return _labelled(text)


def _messages(text: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, entry in _entries(text, name):
        if not isinstance(entry, dict) or not ("role" in entry or "type" in entry or "message" in entry):
            raise InvalidInput(f"{place}: this is not a message. {_FORM}")
        message = entry["message"] if isinstance(entry.get("message"), dict) else entry
        is_typed = not any(entry.get(flag) for flag in _NOT_TYPED)
        yield place, message if is_typed else {"role": "system"}


def _entries(text: str, name: str) -> Iterable[tuple[str, Any]]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    first = lines[0][1].strip()
    if len(lines) > 1 and not first.startswith("[") and first != "{":
        return ((f"{name}, line {number}", _parsed(line, name, number)) for number, line in lines)
    whole = _parsed(text, name, 1)
    listed = whole.get("messages") if isinstance(whole, dict) else whole
    if not isinstance(listed, list):
        return [(f"{name}, line {lines[0][0]}", whole)]
    return ((f"{name}, message {number}", entry) for number, entry in enumerate(listed, 1))


def _parsed(text: str, name: str, line: int) -> Any:
    # Counting the marks is quick, and is all that an ordinary line needs.
    if sum(map(text.count, "[{,")) > _MOST.depth:
        shape = json_shape(text, _MOST)
        if shape.depth > _MOST.depth:
            raise InvalidInput(f"{name}, line {line}: it is nested over {_MOST.depth} deep, so it is no chat.")
        if shape.items > _MOST.items:
            raise Refused(f"{name}, line {line}: it has over {_MOST.items:,} values. Split it into smaller files.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise InvalidInput(f"{name}, line {line}: it is not valid JSON. Mend or remove that line.") from None


def _turn(speaker: Speaker | None, content: Any, place: str) -> Turn | None:
    if speaker is None or (content is None and speaker == Speaker.ASSISTANT):
        return None
    if not isinstance(content, str | list):
        raise InvalidInput(f'{place}: "content" must be a string or a list of blocks.')
    texts = [_spoken(block) for block in (content if isinstance(content, list) else [content])]
    return speaker, "\n\n".join(filter(None, texts))


def _spoken(block: Any) -> str:
    if isinstance(block, dict) and block.get("type", "text") in ("text", "input_text", "output_text"):
        block = block.get("text")
    if not isinstance(block, str):
        return ""
    block = _COLOURS.sub("", block)
    # JSON can spell half of a surrogate pair, which nothing can store.
    said = _INJECTED.sub("\n\n", block).encode(errors="replace").decode().replace("\r\n", "\n").replace("\x00", "")
    return "" if said.lstrip().startswith(_BOILERPLATE) else said


def _labelled(text: str) -> list[Turn] | None:
    found: list[tuple[Speaker | None, list[str]]] = [(Speaker.DOCUMENT, [])]
    is_code = False
    for line in text.split("\n"):
        if not is_code and (label := _TURN.match(line)) and label[0].strip() != label[1]:
            found.append((_ROLES.get(label[1].lower()), []))
            line = line[label.end() :]
        is_code ^= line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2
        found[-1][1].append(line)
    speakers = {speaker for speaker, _ in found}
    # A document that shows a dialogue somewhere is still a document.
    if not {Speaker.USER, Speaker.ASSISTANT} <= speakers or sum(bool(line.strip()) for line in found[0][1]) > 6:
        return None
    return [(speaker, _spoken("\n".join(lines))) for speaker, lines in found if speaker]


class Document:
    def __init__(self, data: bytes, path: Path | None, name: str | None, encoding: str | None = None) -> None:
        what = printable(path.name) if path else "The text"
        if len(data) > MOST_BYTES:
            raise Refused(f"{what} is over the limit of {MOST_BYTES // 2**20} MiB. Split it into smaller files.")
        text, self.encoding = decode(data, what, encoding)
        if is_blank(text):
            raise InvalidInput(f"{what} is empty.")
        if text.count("\n") > _MOST_LINES:
            raise Refused(f"{what} has over {_MOST_LINES:,} lines. Split it into smaller files.")
        turns = _turns_of(text, what)
        self.kind = "document" if turns is None else "chat"
        self.blocks = _blocks([(Speaker.DOCUMENT, text)] if turns is None else turns, what)
        given = None if name is None else printable(checked(name, "The name").strip())
        self.name = given or (what if path else _STDIN)
        self.address = given or (printable(str(path.resolve())) if path else f"{_STDIN}:{self.digest}")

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


def _blocks(turns: list[Turn], what: str) -> list[prose.Block]:
    if sum(len(text) for _, text in turns) > _MOST_PROSE:
        raise Refused(f"{what} has over {_MOST_PROSE:,} characters of text. Split it into smaller files.")
    found, sentences = [], 0
    for block in (block for speaker, text in turns for block in prose.blocks(text, speaker)):
        found.append(block)
        if (sentences := sentences + len(block.sentences)) > _MOST_SENTENCES:
            raise Refused(f"{what} has over {_MOST_SENTENCES:,} sentences. Split it into smaller files.")
    if any(len(block.text[slice(*one.span)].encode()) > MAX_TEXT_BYTES for block in found for one in block.sentences):
        raise Refused(f"{what} has a sentence of over {MAX_TEXT_BYTES // 1024} KiB, so it does not seem to be prose.")
    return found
