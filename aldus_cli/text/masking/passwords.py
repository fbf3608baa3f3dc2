"""What a word such as "passphrase" introduces. It is masked to the end of its clause, even if it is ordinary words."""

import re
from collections.abc import Iterator
from itertools import groupby

from aldus_cli.text.masking.spans import HAN, Span, matches
from aldus_cli.text.masking.vocabulary import Kind, kind_of, listed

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


def spans(text: str) -> Iterator[Span]:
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
