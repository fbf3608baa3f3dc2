"""Whatever stands between two spaces and is no word. It is masked whole, since any part may be a password's."""

import re
from collections.abc import Iterator

from aldus_cli.text.masking.numbers import cue_before
from aldus_cli.text.masking.spans import Span
from aldus_cli.text.masking.vocabulary import Kind, folded, kind_of, listed

_CHUNK = re.compile(r"[!-~\xc0-\u024f’]+")
_OPENERS, _CLOSERS = "\"'`([{<+.,:;’", "\"'`)]}>.,:;?’"
_PART = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"['’](?:s|d|m|ll|re|ve)\b|n['’]t\b|\(s\)", re.IGNORECASE)
_MARK = re.compile(r"(?:due|pro|project|re|todo|note|fyi|ps|tag|est|wait|until|every|by|at|on):", re.IGNORECASE)
# A symbol inside, or a word with a number tied to its end.
_ODD = re.compile(
    r"[^\W_][!#$%^*?|~\\;:@=<>{}\[\]]++[-+&_.]*+[^\W_]|[^\W\d_]{4}[-_.+&]\d|[^\W_](?:[$^]|@(?!\0))|[^\W_]{3}#"
    r"|[^\W\d_]%|[^\W\d_]\d+!"
)
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_UNSAYABLE = re.compile(r"[^aeiouy]{6}|^[^aeiouy]+$|q[^ui]")
_SHORT = 4  # mp3, k8s, HDMI, pls
_LONGEST = 24


def spans(text: str, rest: str) -> Iterator[Span]:
    """`rest` is the text with what is harmless blanked."""
    for chunk in _CHUNK.finditer(text):
        start = chunk.end() - len(chunk[0].lstrip(_OPENERS))
        end = chunk.start() + len(re.sub("['’]s$", "", chunk[0].rstrip(_CLOSERS)))
        if start < end and not _is_words(text[start:end], rest[start:end]):
            is_number = sum(map(str.isdigit, text[start:end])) >= 4
            yield Span(start, end, (is_number and cue_before(text, start)) or "code")


def _is_words(written: str, rest: str) -> bool:
    if written.lower() in listed("terms") or not any(map(str.isalpha, rest)):
        return not re.search(r"\d[!#$^*@]+\d", rest)
    rest = _ENDING.sub("", rest[mark.end() :] if (mark := _MARK.match(rest)) else rest)
    doubtful = [part for part in _PART.findall(rest) if not _is_word(part)]
    return not _ODD.search(rest) and len(doubtful) < 2 and all(len(part) <= _SHORT for part in doubtful)


def _is_word(part: str) -> bool:
    if part.isdigit() or part.lower() in listed("terms"):
        return True
    if not part.isalpha() or len(part) > _LONGEST:
        return False
    if part.islower() or part.isupper() or part.istitle():
        # An unknown word with a capital or an accent is a name or another language's, which is for level 2 to judge.
        may_be_name = (part.istitle() or not part.isascii()) and len(part) < 15 and not _UNSAYABLE.search(folded(part))
        return len(part) < 3 or may_be_name or _is_known(part)
    humps = _HUMP.findall(part)
    is_name = len(humps) == 2 and all(map(_is_word, humps))  # McKay, iPad, PDFs
    return is_name or not part.isascii() or _is_known(part) or all(len(hump) > 2 and _is_known(hump) for hump in humps)


def _is_known(word: str) -> bool:
    return kind_of(folded(word)) is not Kind.UNKNOWN
