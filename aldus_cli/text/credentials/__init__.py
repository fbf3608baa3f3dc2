"""Finding credentials in a text. There must be a value: "reset my password" holds none.

Every text that is stored passes through here, so the rules load only for one that has a cue.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_LABEL_CUE = re.compile(
    r"pass|\bp/?wd?\b|_pwd?|pin\b|code|key|secret|token|cred|log ?in|sign.?in|cv[vc]|otp|puk|comb[oi]|2fa|door|gate"
    r"|garage|alarm|lock|safe\b|wi-?fi|psk|\b(?:root|admin)|get in|\d[#*]|[#*]\d{4}"
    r"|[密码碼钥鑰锁鎖]|口令|令牌|门禁|門禁|保险[箱柜]",
    re.ASCII,
)
_SHAPE_CUE = re.compile(
    r"(?<![!-~])(?:[!-~]{16}|(?=[!-~]{8})[!-~]{0,15}[!#$%^*@][!-~])|-----|bearer |curl |mysql |sshpass|authorization:"
    r"|ssh2|\d{4}[ .-]?\d{4}|(?:\b\w{4}[\s\u2010-\u2015-]{1,3}){13}"
    r"|(?:\b(?!(?:the|and|for|with)\b)[a-z]{3,8}\b[\s,]{0,3}(?:\d{1,2}[.)] ?)?){12}",
    re.ASCII,
)


class Credential(NamedTuple):
    said: str  # as written, with the words that show what it is
    value: str
    is_card: bool = False


@lru_cache(maxsize=64)
def credentials_in(text: str) -> tuple[Credential, ...]:
    plain = text if text.isascii() else "".join(map(_plain, text))
    lower, found = plain.lower(), []
    if _LABEL_CUE.search(lower):
        from aldus_cli.text.credentials import labels

        found += [(span, False) for span in labels.spans(plain)]
    if _SHAPE_CUE.search(lower):
        from aldus_cli.text.credentials import shapes

        found += [(span, False) for span in shapes.spans(plain)] + [(span, True) for span in shapes.cards(plain)]
    return tuple(Credential(text[label:end], text[start:end], is_card) for (label, start, end), is_card in found)


def given_away(words: str, source: str = "") -> tuple[Credential, ...]:
    """Those in the words, and those of the text that the words were cut from, if the cut may have left a value here.

    Beside one password, a long number or a mix of letters and digits may well be another.
    """
    own, around = credentials_in(words), credentials_in(source)
    if own or not around:
        return own
    if re.search(r"(?<![\w:/.-])(?:\d{4,}(?![\w:/-])|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{7})", words.lower(), re.ASCII):
        return around
    return tuple(one for one in around if _has_piece(words, one.value))


def holds_secret(text: str) -> bool:
    """Such a text is never sent to a model, masked or not. A card's number does not count, since masking finds it."""
    return any(not one.is_card for one in credentials_in(text))


def _plain(character: str) -> str:
    """Full-width and other forms as ASCII, one for one, so that positions hold."""
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def _has_piece(words: str, value: str) -> bool:
    pieces = (re.escape(piece) for piece in value.split() if len(piece) > 2)
    return any(re.search(rf"(?<![A-Za-z\d]){piece}(?![A-Za-z\d])", words, re.IGNORECASE) for piece in pieces)
