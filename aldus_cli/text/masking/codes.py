"""Codes and passwords.

Whatever stands between two spaces and is no word is masked whole, since any part may be a password's. What a word such
as "passphrase" introduces is masked to the end of its clause, even if it is ordinary words.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from aldus_cli.text.masking.numbers import cue_before
from aldus_cli.text.masking.spans import HAN, Span, matches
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

_FLAGS = re.IGNORECASE | re.ASCII
_SURE = (
    r"pass ?(?:word|wd|phrase|code)|pwd?|p/w|psk|(?:secret|safe|code|memorable|magic) ?(?:word|phrase|answer)"
    r"|security answer|(?:seed|recovery) (?:phrase|words)"
)
# These have other meanings, so they need an "is" or a colon.
_LIKELY = (
    r"pin|pass|combo|combination|log-?in|creds|credentials"
    r"|(?:door|gate|alarm|safe|lock|garage|access|entry|unlock|wi-?fi|wpa2?|network|encryption) (?:code|key)"
)
_LINK = (
    r"(?: ?(?:[:：=]>?|->|→)| -(?= )|'s(?= )| (?:is|was|will be|(?:(?:changed|set|reset) )?to)(?: now| still)?:?(?= ))"
)
_CUE = re.compile(
    rf"(?<![\w-])(?:(?P<sure>{_SURE})|{_LIKELY})(?![\w-])"
    rf"(?P<link>(?: (?:for|to|on|of|at|in)(?: [\w.'@-]{{1,30}}){{1,5}}?)?{_LINK}\s{{0,4}})?(?(link)| {{1,3}})",
    _FLAGS,
)
_BEFORE = re.compile(
    rf"(?:^|(?<=[.,;:] ))(?P<it>(?:[!-+/-9<-~-]{{1,40}} ){{0,5}}?[!-~]{{1,40}}) (?:is|was) (?:the|my|our) "
    rf"(?:[\w'-]{{1,20}} ){{0,2}}(?:{_SURE})(?=$|[.,;]| for )",
    _FLAGS | re.MULTILINE,
)
_CLAUSE = re.compile(r"\"[^\"\n]{1,200}\"|“[^”\n]{1,200}”|(?:(?![.,;]\s|\.$)[^\n，。；]){1,200}")
_LIST_ITEM = re.compile(r", ([a-z]{2,20})(?=,|\.?$|\. )", re.IGNORECASE | re.MULTILINE)
_WHEN = re.compile(
    r" (?:(?:by|before|until|on|from|since|next|this|every) )+(?:\d|week|month"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight)| (?:today|tomorrow|tonight|yesterday)$",
    _FLAGS,
)
_CHINESE = re.compile(
    r"(?:密码|密碼|口令|暗号|密语|助记词|密保答案)(?:(?:就?是|[改换设](?:置)?[成为]了?|为|[:：= ])[:： ]{0,2}"
    r"|(?![忘重管修更改换错过到了的和与要不太又也都还已被在给发写记存设找输保登锁本箱学强规策]))"
    rf"(?P<it>[\w!-~“「](?:[^\n，。；！？{HAN}]|(?!了(?:$|[，。]))[{HAN}]){{1,100}})"
)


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


def passwords(text: str) -> Iterator[Span]:
    for cue in _CUE.finditer(text):
        if (cue["sure"] or cue["link"]) and (clause := _CLAUSE.match(text, cue.end())):
            when = _WHEN.search(clause[0])
            value = clause[0][: when.start() if when else None].rstrip()
            end = clause.start() + len(value)
            while item := _LIST_ITEM.match(text, end):
                end = item.end()
            if value and ((cue["link"] and cue["link"].strip() != "to") or _is_a_value(value, cue["link"])):
                yield Span(clause.start(), end, "secret")
    yield from (span for span in matches(_BEFORE, text, "secret") if _telling(text[span.start : span.end].split()))
    yield from matches(_CHINESE, text, "secret")


def _is_a_value(value: str, link: str | None) -> bool:
    """Not "password manager", "the password for the bank" or "give the password to the sitter"."""
    words = value.lower().split()
    if words[0] in listed("about-passwords") or words[0] in listed("calendar"):
        return False
    return kind_of(words[0]) is not Kind.GRAMMAR or _telling(words) >= (3 if link else 4)


def _telling(words: list[str]) -> int:
    """The longest run of words with no grammar among them."""
    runs = groupby(words, key=lambda word: kind_of(word.lower()) is Kind.GRAMMAR)
    return max((len(list(run)) for is_grammar, run in runs if not is_grammar), default=0)
