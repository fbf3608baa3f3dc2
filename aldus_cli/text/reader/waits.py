"""Whom a wait is on, in a statement that is known to be one."""

import re
from collections.abc import Sequence
from itertools import takewhile

from aldus_cli.text.lexicon import PEOPLE, english
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.titles import lead_in
from aldus_cli.text.words import Word, has_han, words

_LONGEST, _LONGEST_NAME = 60, 5
_PRONOUNS = frozenset("i we me us you he she they it him her them that this there someone nothing ball who".split())
_SKIPPED = frozenset("the a an my our still just also now currently already apparently".split())
_AWAITING = frozenset("wait waitin waiting await awaiting expecting blocked pending stuck".split())
# The user's own verbs, after which the person comes straight away.
_ADDRESSING = frozenset(
    """ask tell email mail text message ping chase nudge call ring phone remind lend loan give request commission brief
    dm msg slack pay invoice send""".split()
)
_HANDING = frozenset(
    "send submit give hand lend loan email post forward pass delegate assign apply write leave drop pitch".split()
)
_PREDICATES = frozenset(
    "to say says said promise owe suppose gonna going due meant ment still reckon agree ought".split()
)
_AUXILIARIES = frozenset("be was have do modal not".split())
_GOODS = frozenset(
    """refund payout payment delivery parcel package order result reply response quote approval feedback deposit
    reimbursement decision answer confirmation money""".split()
)
CHASING = (
    r"(?i)(?:(?:[,;.]| [-–—]| and| so|,? then) )+(?:i['’]ll |i will |need to |to )?"
    r"(?:chase|nudge|follow[ -]up|check(?: in| back)?|ping|poke)(?: (?:with|on|him|her|them|it|up|again))*\b"
    r"|[，,；]\s*(?=[^，,]{0,10}(?:催|跟进|再问))"
)

# In the Chinese patterns, a NUL stands where a time was.
_STOPS = r"，,。；;！!？?\s\0"
_PROMISING = r"说|答应|承诺|表示|保证|同意|还[没欠差]|尚未|欠"
_ENDS_A_NAME = (
    rf"{_PROMISING}|能|应该|预计|(?<![委工协])会(?!计)|将|要|还|已|正在|在|才|再|就|得|把|给|帮|替|借|拿|那边|这边"
    r"|那里|的"
    r"|回|发(?![行展])|寄|送|交(?![警通])|出(?![版纳])|退|批|审(?!计)|签|确认|反馈|提供|报(?!社)|补|改|做|写|修|选|定"
    r"|付|打|转|结|来|去|消息|通知|答复|安排|处理|开(?!发)|负责|过|上门|下|到|了|没|盖|查|看|问|整理|准备|核"
    r"|办(?![公方])"
)
_TITLES = "总监|经理|老师|律师|医生|大夫|师傅|秘书|主任|会计|教授|老板|阿姨|同学|总|工(?![厂单作程])|姐|哥"
_PERSON = rf"(?!的)[\u4e00-\u9fff](?:{_TITLES})|[老小阿][\u4e00-\u9fff]"
# How the words for a person or a body end.
_SOMEONE = (
    rf"(?:{_PERSON}|[^的]{{2}}(?:[部科处室局组妈爸]|中心|公司|银行)|工厂|厂家|商家|卖家|[甲乙]方|客户|房东|物业|中介)$"
)
_WHOM = (
    rf"(?P<whom>[A-Za-z][\w&]*?(?![A-Za-z\d&])(?![部科组])|[^{_STOPS}]{{2,10}}?(?={_ENDS_A_NAME}|[{_STOPS}]|$)"
    r"|[爸妈哥姐弟妹])"
)
_CLAUSE = rf"(?:^|(?<=[{_STOPS}]))(?P<whom>[^{_STOPS}]{{1,20}}?)\0?"
_CHINESE = (
    rf"(?<![平相同均高初中])等(?:着|待)?(?![级于会一到下])(?!{_ENDS_A_NAME}){_WHOM}",
    rf"{_CLAUSE}(?:{_PROMISING})",
    rf"(?:^|[，,\s我\0]|已经?|刚)(?:(?:让|叫|请|托|拜托|委托|催|找|问)了?|跟|向|(?<=已)[交报])(?![我给了]){_WHOM}",
    rf"(?:[发交寄送借递转报提分派卖]给|给了)了?(?!我){_WHOM}",
    rf"给(?P<whom>{_PERSON})",
    rf"{_CLAUSE}(?<=\0)",
    rf"(?:^|[，,；;])\s*(?!我|已经|等|还|最[晚迟]|说){_WHOM}",
)
_NOBODY = "[他她我]|^(?:对方|人家|[应说约]|结果|消息|回[音复信话]|反馈|通知|最[晚迟]|已经?|预计)$"


def awaited(passage: Passage, before: str = "", known: Sequence[str] = ()) -> str | None:
    """`before` is the text in front of the statement, which "their feedback" may point back to."""
    if has_han(passage.text):
        return _in_chinese(passage) or _in_chinese_text(before)
    start = passage.start + lead_in(passage.text[:120]).fillers_end
    said = [word for word in passage.words[:_LONGEST] if word.start >= start]
    return _in_english(passage.source, said) or _named(passage.text, known) or _anyone(passage.source, said, before)


def _in_english(source: str, said: Sequence[Word]) -> str | None:
    clauses: list[list[Word]] = [[]]
    for word in said:
        if word.text in (",", ";", "(", "but", "so") or (word.text in (".", "-") and len(clauses[-1]) > 1):
            clauses.append([])
        else:
            clauses[-1].append(word)
    for find in (_waited_for, _addressed, _subject, _sender):
        for clause in filter(None, clauses):
            if name := find(source, clause):
                return re.sub(r"['’](?:s|ll|d|re|ve)?$", "", source[name[0].start : name[-1].end])
    return None


def _waited_for(source: str, clause: Sequence[Word]) -> Sequence[Word]:
    at = next((at for at, word in enumerate(clause) if word.text in _AWAITING), None)
    if at is None:
        return ()
    rest = clause[at + 1 :]
    rest = rest[1:] if rest and rest[0].text in ("on", "for", "by", "with", "upon") else rest
    first = _name(source, rest)
    link = next((word.text for word in rest if first and word.start > first[-1].start), "")
    if link not in ("for", "to") and (sender := _sender(source, rest)):
        return sender
    return first


def _sender(source: str, clause: Sequence[Word]) -> Sequence[Word]:
    links = (at for link in ("from", "with", "off") for at, word in enumerate(clause) if word.text == link)
    return next(filter(None, (_name(source, clause[at + 1 :]) for at in links)), ())


def _addressed(source: str, clause: Sequence[Word]) -> Sequence[Word]:
    """ "Asked Marcus to fix it", "sent the story to Granta", "opened a ticket with Stripe"."""
    said = [word for word in clause if word.tag != "time"]
    while said and (said[0].text in ("i", "we", "have", "just", "already", "and")):
        said = said[1:]
    if len(said) < 2 or not _is_own_deed(source, said[0]) or _is_predicate(said, 1):
        return ()
    verb, first = said[0].entry.base, _name(source, said[1:], ends_at_a_capital=True)
    links = (at for link in ("to", "with", "for", "at", "in") for at, word in enumerate(said) if word.text == link)
    receiver = next(filter(None, (_name(source, said[at + 1 :]) for at in links if not _opens_an_order(said, at))), ())
    is_handed = (
        verb in _HANDING and receiver and not (first and first[0] is said[1] and source[said[1].start].isupper())
    )
    return first if (verb in _ADDRESSING or verb == "got") and first and not is_handed else receiver


def _is_own_deed(source: str, word: Word) -> bool:
    return word.text in ("put", "got") or (
        word.entry.ending == "ed" and (word.entry.is_verb or source[word.start].islower())
    )


def _opens_an_order(said: Sequence[Word], at: int) -> bool:
    return said[at].text == "to" and any(word.tag == "verb" and not word.entry.ending for word in said[at + 1 : at + 2])


def _subject(source: str, clause: Sequence[Word]) -> Sequence[Word]:
    """The words before the verb, in "the print shop promised the posters"."""
    said = list(clause)
    if (colon := next((at for at, word in enumerate(said[:5]) if word.text == ":"), None)) is not None:
        return (
            _subject(source, said[colon + 1 :])
            if _is_sentence(source, said[colon + 1 :])
            else _sender(source, said[:colon]) or said[:colon]
        )
    while said and (said[0].tag in ("time", "interjection") or said[0].text in _SKIPPED or said[0].is_punctuation):
        said = said[1:]
    if not said or _is_pronoun(source, said[0]) or _opens_with_a_verb(said):
        return ()
    places = range(1, min(len(said), 9))
    end = next((at for at in places if _is_predicate(said, at)), None)
    end = end or next((at for at in places[:3] if said[at].entry.is_verb), 0)
    name, rest = said[:end], said[end:]
    opening = " ".join(word.entry.base for word in rest[:4] if word.tag not in _AUXILIARIES and word.text != "still")
    if _is_a_thing(name) or opening.startswith(("with", "come from", "arrive", "due", "expect", "back from")):
        return _sender(source, name) or _sender(source, rest) or _name(source, name)
    is_lower = name and name[0].entry.classes and not _is_someone(source, name)
    return (_sender(source, name) if is_lower else ()) or _name(source, name)


def _is_sentence(source: str, said: Sequence[Word]) -> bool:
    return len(said) > 2 and source[said[0].start].isupper() and _is_predicate(said, 1)


def _opens_with_a_verb(said: Sequence[Word]) -> bool:
    first = said[0]
    is_own = (
        first.entry.base in ("need", "expect", "hope", "want")
        or first.tag == "not"
        or first.text in (*_AWAITING, "should")
    )
    return is_own or (first.entry.is_verb and first.entry.ending in ("ed", "ing") and not _is_predicate(said, 1))


def _is_predicate(said: Sequence[Word], at: int) -> bool:
    if at >= len(said):
        return False
    word, following = said[at], said[at + 1] if said[at + 1 :] else None
    if (
        word.text.endswith("in")
        and len(word.text) > 3
        and english(f"{word.text}g").ending == "ing"
        and english(f"{word.text}g").classes
    ):
        return True
    if word.text == "'s":
        return following is None or not (
            following.tag in PEOPLE
            or any(one.tag in PEOPLE for one in said[at + 2 : at + 3] if not following.entry.ending)
        )
    if word.tag in _AUXILIARIES or {word.text, word.entry.base} & _PREDICATES:
        return True
    is_last_of_a_name = following is not None and (following.tag in _AUXILIARIES or following.text in ("'s", "to"))
    return word.entry.is_verb and bool(word.entry.ending) and following is not None and not is_last_of_a_name


def _name(source: str, said: Sequence[Word], *, ends_at_a_capital: bool = False) -> Sequence[Word]:
    """The phrase that `said` opens with, if it can be someone or something."""
    while said and said[0].text in _SKIPPED:
        said = said[1:]
    if not said or _is_pronoun(source, said[0]) or said[0].tag in ("possessive", "time") or said[0].text == "back":
        return ()
    name = list(takewhile(lambda word: _is_of_a_name(source, word, said), said[:_LONGEST_NAME]))
    capitals = list(takewhile(lambda word: source[word.start].isupper(), name))
    if capitals and (ends_at_a_capital or _is_a_thing(name)):
        return capitals
    return name[:-1] if name[1:] and name[-1].entry.base in _GOODS and not name[0].entry.classes else name


def _is_of_a_name(source: str, word: Word, said: Sequence[Word]) -> bool:
    after = [one for one in said[: _LONGEST_NAME + 1] if one.start > word.start]
    if word.text == "'s":  # "Maple's legal team"
        return any(one.tag in PEOPLE for one in after[:2])
    if word.text == "of" or source[word.start] == "&":  # "University of Ghent", "b&h"
        return bool(after) and word is not said[0] and (source[after[0].start].isupper() or after[0].start == word.end)
    if word.is_punctuation or word.tag == "time":
        return False
    if source[word.start].isupper() and word.text != "i":
        return source[word.start : word.end].lower().startswith(word.text)
    is_small = word.tag in _AUXILIARIES or word.tag in ("determiner", "possessive", "conjunction", "question")
    return not (
        is_small or word.is_preposition or word.text in _PRONOUNS or word.text in ("re", "yet", "back", "still")
    )


def _is_pronoun(source: str, word: Word) -> bool:
    return word.text in _PRONOUNS and source[word.start : word.end] not in ("IT", "US")


def _is_a_thing(name: Sequence[Word]) -> bool:
    is_someone = any(word.tag in PEOPLE for word in name[-1:])
    return not is_someone and any(word.entry.base in _GOODS or word.tag in ("paper", "goods") for word in name)


def _is_someone(source: str, name: Sequence[Word]) -> bool:
    return name[0].tag in PEOPLE or source[name[0].start].isupper() or not name[0].entry.classes


def _named(text: str, known: Sequence[str]) -> str | None:
    said = text[:600].casefold()
    return next((name for name in known if re.search(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", said)), None)


def _anyone(source: str, said: Sequence[Word], before: str) -> str | None:
    """With no form of words to go by: the nearest name or role, here or just before."""
    earlier = words(before)
    if (
        name := _in_english(before, earlier)
        if any(word.tag in ("subject", "possessive", "object") for word in said)
        else None
    ):
        return name
    for text, found in ((source, said), (before, earlier)):
        for at, word in enumerate(found):
            is_name = text[word.start].isupper() and word.text != "i" and (at or not word.entry.classes)
            if word.tag != "time" and (is_name or word.tag in PEOPLE):
                last = (_name(text, found[at:], ends_at_a_capital=True) or [word])[-1]
                return re.sub(r"['’]s$", "", text[word.start : last.end])
    return None


def _in_chinese(passage: Passage) -> str | None:
    text = list(passage.text[:200])
    for time in passage.times:
        for at in range(time.span[0] - passage.start, min(time.span[1] - passage.start, len(text))):
            text[at] = "\0"
    marked = re.sub(r"(?:^|(?<=[，,；;]))\0+", "", "".join(text))
    return _in_chinese_text(re.sub(r"(?<=[a-zA-Z\d]) | (?=[a-zA-Z\d])", "", re.sub(r" ?\0+ ?", "\0", marked)))


def _in_chinese_text(text: str) -> str | None:
    text = text[lead_in(text).fillers_end :]
    for pattern in _CHINESE:
        for found in re.finditer(pattern, text):
            whom = re.sub("^我(?=[爸妈哥姐弟妹老])|(?:那边|这边|已经?|也|还|又|都)+$", "", found["whom"])
            if owned := re.match(rf"的({_PERSON})", text[found.end() :]):
                return owned[1]
            if len(whom) > _LONGEST_NAME and (someone := re.search(_SOMEONE, whom)):
                return someone[0]
            owner, _, thing = whom.rpartition("的")
            # In 书店的分成 the owner is meant, and in 数仓的老罗 the other.
            whom = re.sub("[借欠拿].*", "", owner) if owner and not re.search(_SOMEONE, thing) else thing
            if whom and len(whom) <= 2 * _LONGEST_NAME - 2 and not re.search(f"{_NOBODY}|[了给让把]", whom):
                return whom
    return person[0] if (person := re.search(_PERSON, text)) else None
