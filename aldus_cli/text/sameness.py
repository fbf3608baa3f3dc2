"""Whether two texts mean the same work or the same thing, in either language.

Repeats, routines, corrections and learned files ask whether one text rewords another. News in the past tense asks how
well it fits a title, where a wrong completion is worse than a miss. All of them compare the same terms.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from aldus_cli.text.lexicon import THINGS
from aldus_cli.text.reading import Update
from aldus_cli.text.stems import PAST, PLURALS, without_e
from aldus_cli.text.words import Word, is_han, words

_EMPTY = frozenset(
    """a an the my our your his her their its some that this these those 's to for of about re regarding with at in on
    and or i we me us it is am are be will would do please pls just also still really again need needs must should
    gotta got have has going go remember quick quickly asap urgent urgently
    的 了 着 一下 一趟 个 把 给 跟 向 和 与 去 要 得 该 我 我们 我的 请 记得 需要 还 再 也 好 吧 啊 这 那 这个 那个 下
    一 份 已经 完 过""".split()
)
_IDLE_PARTICLES = frozenset({"up", "out", "over", "back"})
_SAME = {
    word: group[0]
    for group in map(
        str.split,
        """call phone ring|buy get purchase grab pickup|email e-mail mail|fix repair mend|book reserve schedule|\
        text message msg|tidy declutter|pay settle|finish complete finalise finalize|collect fetch|\
        mum mom mother mommy|dad father daddy|doctor dr gp|appointment appt|meeting mtg|trash garbage rubbish|\
        买 购买 采购 買|交 提交 上交|发 发送 發|寄 邮寄|付 支付 缴 繳|订 预订 訂|修 修理 维修 修复|取 拿 领取|洗 清洗|\
        换 更换 換|写 撰写 寫|打扫 清理 收拾|妈妈 妈 母亲 媽媽|爸爸 爸 父亲|还款 归还|回复 回""".split("|"),
    )
    for word in group
}
_ALIKE = 0.6
_DECIDING = "decided agreed chose use 决定"
_IDIOMS = {("pick", "up"): "buy", ("give", "call"): "call"}


class Gist(NamedTuple):
    """A text's content words in order, as terms."""

    verbs: tuple[str, ...]
    things: tuple[str, ...]

    @property
    def all(self) -> frozenset[str]:
        return frozenset(self.verbs + self.things)


@lru_cache(maxsize=4096)
def gist(text: str) -> Gist:
    text = re.sub("打[个過过]电话", "打电话", text) if "电话" in text else text
    found = [word for word in words(text) if not word.is_punctuation or not word.text.isascii() or word.text in "$%+"]
    is_got = len(found) > 1 and found[0].text == "got" and found[1].text != "to"
    kept = [word for word in found if word.text not in _EMPTY or (is_got and word is found[0])]
    verbs: list[str] = []
    if kept and (idiom := _idiom(kept)):
        verbs, kept = [idiom[0]], idiom[1]
    chinese = any(is_han(word.text[0]) for word in kept)
    things: list[str] = []
    for index, word in enumerate(kept):
        if word.entry.is_verb and not verbs and (index == 0 or chinese):
            verbs.append(term(word))
        elif not (word.text in _IDLE_PARTICLES and word.text != "back"):
            things += _pieces(word)
    return Gist(tuple(verbs), tuple(things))


def term(word: Word) -> str:
    """The dictionary form, with synonyms made one."""
    base = word.text if word.text in _SAME else word.entry.base
    return without_e(_SAME.get(base, base))


def spellings(name: str) -> set[str]:
    """How each word begins that has this term."""
    bases = {name, *(word for word, same in _SAME.items() if without_e(same) == name)}
    bases |= {form for form, base in (PAST | PLURALS).items() if base in bases or without_e(base) == name}
    return {base[:-1] if base[-1] in "ey" and len(base) > 2 else base for base in bases}


def terms(listed: str) -> frozenset[str]:
    """Those of a list of words. As in a gist, Chinese gives one for each character."""
    return frozenset(one for word in words(listed) for one in _pieces(word))


def _pieces(word: Word) -> list[str]:
    """Where a Chinese word ends is a guess, so they are compared character by character."""
    return list(term(word)) if is_han(word.text[0]) else [term(word)]


def fingerprint(text: str) -> tuple[str, ...]:
    """Equal for texts that differ only in word order, small words and synonyms."""
    found = gist(text)
    # A bare errand is something to buy. Where the verb stands shows who acts: "pay Sam", "Sam needs to pay me".
    verbs = tuple(f"{verb}!" for verb in found.verbs if verb not in ("buy", "买") or not found.things)
    return (*verbs, *sorted(found.things)) or (" ".join(text.casefold().split()),)


def is_rewording(a: str, b: str) -> bool:
    return fingerprint(a) == fingerprint(b) and not is_swapped(a, b) and _numbers(a) == _numbers(b)


def says_no_more(text: str, other: str) -> bool:
    return gist(text).all <= gist(other).all


def is_a_version(new: str, old: str, alike: float) -> bool:
    """Whether a statement was edited into another. `alike` is their likeness, and whatever else speaks for it."""
    ours, theirs = gist(new).all - terms(_DECIDING), gist(old).all - terms(_DECIDING)
    shared = 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
    return (alike >= _ALIKE and shared >= 0.4) or shared >= _ALIKE


def probe(text: str) -> str:
    """Letters that any rewording of the text holds too, to narrow a search. May be empty."""
    return next(iter(probes(text)), "")


def probes(text: str) -> list[str]:
    """The longest few such pieces. A rewording holds them all."""
    candidates = [thing for thing in gist(text).things if thing.isascii() or is_han(thing[0])]
    spelled = {letter for word in _SAME if is_han(word[0]) for letter in word} | {w.removesuffix("e") for w in _SAME}
    plain = [thing for thing in candidates if thing not in spelled and thing not in _SAME and thing in text.lower()]
    return sorted(filter(None, (thing.removesuffix("y") for thing in plain)), key=len, reverse=True)[:3]


def telling_words(text: str) -> list[str]:
    """Those by which a title may be looked up, each with the words that mean the same. Chinese comes in whole runs."""
    found = [word for word in words(text) if not word.is_punctuation and word.text not in _EMPTY]
    groups = {_SAME.get(word.entry.base) for word in found}
    own = [word.entry.base or word.text for word in found if not is_han(word.text)]
    runs = re.findall("[\u3400-\u9fff]+", text) if not text.isascii() else []
    return [*own, *runs, *(word for word, same in _SAME.items() if same in groups)]


def topics(text: str) -> dict[str, str]:
    """What a text is about: its nouns and names, by term, as they are written."""
    found = [word for word in words(text[:300]) if not word.is_punctuation]
    named = {term(w): text[w.start : w.end] for w in found[1:] + found[:1] if _is_topic(w, opens=w is found[0])}
    pairs = (
        (a, b) for a, b in pairwise(found) if a.end == b.start and all(is_han(w.text[0]) and not w.tag for w in (a, b))
    )
    return named | {a.text + b.text: a.text + b.text for a, b in pairs}


def _is_topic(word: Word, *, opens: bool) -> bool:
    if is_han(word.text[0]):
        return word.tag in THINGS
    return (
        len(word.text) > 2
        and not word.text[0].isdigit()
        and (word.tag in THINGS or not word.tag or (word.tag == "verb-noun" and not opens))
    )


def likeness(a: str, b: str) -> float:
    """From 0 to 1: how much wording two texts share. Small words count, since they carry a sentence's form."""
    first, second = _wording(a), _wording(b)
    return 2 * _weight(first & second) / (_weight(first) + _weight(second) or 1)


def _idiom(kept: list[Word]) -> tuple[str, list[Word]] | None:
    for (opening, closing), meaning in _IDIOMS.items():
        if kept[0].entry.base == opening and any(word.text == closing for word in kept[1:]):
            return meaning, [word for word in kept[1:] if word.text != closing]
    return None


def is_swapped(a: str, b: str) -> bool:
    """ "Move A to B" and "move B to A" have the same words, and in both a different one after "to"."""
    first, second = _after_links(a), _after_links(b)
    return any(first[link] != second[link] for link in first.keys() & second.keys())


def _after_links(text: str) -> dict[str, str]:
    links = ("to", "from", "with", "for", "over", "than", "到", "从", "比")
    kept = [word for word in words(text) if word.text in links or word.text not in _EMPTY]
    return {link.text: term(word) for link, word in pairwise(kept) if link.text in links}


def _numbers(text: str) -> list[str]:
    return [thing for thing in gist(text).things if thing[0].isdigit()]


@lru_cache(maxsize=4096)
def _wording(text: str) -> frozenset[str]:
    return frozenset("0" if word.text[0].isdigit() else term(word) for word in words(text) if not word.is_punctuation)


def _weight(terms: Iterable[str]) -> float:
    return sum(0.4 if name in _EMPTY else 1.0 for name in terms)


class Fit(IntEnum):
    NONE = 0
    UNSURE = 1
    SURE = 2


def _table(rows: dict[str, str]) -> dict[str, frozenset[str]]:
    return {verb: terms(titles) for verbs, titles in rows.items() for verb in terms(verbs)}


# Having done what is on the left, one has done what is on the right.
_ACHIEVES = _table(
    {
        "send email forward share": "send email forward share give owe promise",
        "submit file": "submit file send do finish",
        "post give deliver hand": "post send email give deliver hand owe promise",
        "buy": "buy order collect find",
        "collect receive": "collect buy",
        "talk speak chat": "talk speak chat call contact",
        "call": "contact",
        "reply answer respond": "reply answer respond",
        "review": "read check look",
        "fix": "sort deal",
        "clean tidy": "clean tidy",
        "pay transfer": "pay owe",
        "meet see visit attend": "meet see visit attend go",
        "go": "attend visit",
    }
)
_AKIN = [
    terms(verbs)
    for verbs in (
        "call text email ping ask tell contact reply answer respond talk speak chase remind follow write thank",
        "send email post submit file share give deliver write draft finish prepare do owe promise make",
        "buy order book collect find replace renew",
        "review read check look approve",
        "fix replace sort clean wash do",
    )
]
# What is done to a thing that is listed with no verb.
_DISPOSING = terms("buy pay send submit file collect renew post order sign return")
_ATTENDING = terms("have go attend meet see visit")
_DELIVERING = terms(
    "send email forward share give deliver return drop bring pay arrive get receive approve sign submit post confirm"
)
_ANSWERING = terms("reply respond answer call text email write hear get confirm")
_ANSWERS = terms("reply response answer word news hear call callback confirmation")
_AWAITING = terms("waiting awaiting blocked chase nudge owes")
_WAITS = ("waiting on ", "waiting for ", "waiting to hear ", "awaiting ", "blocked on ", "chase ", "nudge ")
WAIT_SIGNS = ("waiting", "blocked on", "chase", "nudge", "owes")
_FILLING = frozenset("finally already now online both too also off up out over back down through all".split())
_PARTICLES = frozenset("on off in out up down back".split())
_OFF_ADDS_NOTHING = terms("pay send drop sign finish post")
_FOLLOW_ONS = frozenset("ask tell see find check".split())
_EVENTS = frozenset({"gathering", "service"})


class Phrase(NamedTuple):
    """A title or a piece of news, as terms."""

    verb: str
    particle: str
    things: frozenset[str]
    core: frozenset[str]  # the verb's objects: what comes before "about", "for" or a comma
    heads: frozenset[str]  # the nouns that cannot be left out: "numbers" of "the Q3 numbers", and all that "and" joins
    topic: frozenset[str]  # what comes after "about"
    is_event: bool


def phrase(found: Sequence[Word], verb: str = "") -> Phrase:
    """`found` is what follows the verb."""
    ends = (word for word in (*found[:1], *found[-1:]) if word.text in _PARTICLES)
    particle = next((word.text for word in ends), "")
    first = next((at for at, word in enumerate(found) if is_thing(word)), 0)
    cut = next((at for at in range(first, len(found)) if _opens_tail(found, at)), len(found))
    runs = (list(run) for counts, run in groupby(found[:cut], is_thing) if counts)
    heads = {term(run[-1]) for run in runs}
    joined = next((at for at in range(cut, len(found)) if _joins(found, at)), len(found))
    about = next((at for at, word in enumerate(found) if word.text in ("about", "re", "regarding")), len(found))
    return Phrase(
        "buy" if (verb, particle) == ("pick", "up") else verb,
        "" if verb == "pick" else particle,
        _things(found),
        _things(found[:cut]),
        frozenset(heads) | _things(found[joined:]),
        _things(found[about:]),
        any(_EVENTS.intersection(word.entry.classes) for word in found[:cut]),
    )


def is_thing(word: Word) -> bool:
    is_small = word.text in _EMPTY or word.is_preposition or word.text in _FILLING
    return not is_small and not word.is_punctuation and word.text not in ("appointment", "appt")


def _things(found: Sequence[Word]) -> frozenset[str]:
    return frozenset(term(word) for word in found if is_thing(word))


def _joins(found: Sequence[Word], at: int) -> bool:
    return found[at].text in ("and", "then") and not any(word.text in _FOLLOW_ONS for word in found[at + 1 : at + 2])


def _opens_tail(found: Sequence[Word], at: int) -> bool:
    word = found[at]
    if word.text in ("and", "then", "or"):
        return not _joins(found, at)
    return word.text in ("(", "-") or word.tag == "conjunction" or (word.is_preposition and word.text != "of")


def of_news(update: Update) -> Phrase:
    return phrase(words(update.subject), next(iter(terms(update.verb)), ""))


def of_title(title: str, news: Phrase) -> Phrase:
    """The first word of "water bill" is no verb, which shows when the news has it among its things."""
    found = words(title[:300])
    colon = next((at for at, word in enumerate(found[:4]) if word.text == ":"), None)
    if colon is not None:
        rest = of_title(title[found[colon].end :], news)
        return rest._replace(things=rest.things | _things(found[:colon]))
    found = found[1:] if found[1:] and found[0].text in ("i", "we") else found
    if not found[1:]:
        return phrase(found)
    first = term(found[0])
    is_verb = found[0].entry.is_verb and (not found[0].entry.ending or found[0].text == "promised")
    if first == news.verb or (is_verb and first not in news.things and found[0].text != "need"):
        hands_over = found[0].text == "get" and any(word.text == "to" for word in found[2:])
        return phrase(found[1:], "giv" if hands_over else first)
    return phrase(found)


def of_work(update: Update, title: str) -> Fit:
    """For what the user did, or what was done to a thing."""
    news = of_news(update)
    work = of_title(title, news)
    if update.by or is_swapped(title, update.subject) or _is_said_again(update, title):
        return Fit.NONE
    return min(_of_verbs(update, news, work), _of_things(news, work))


def _is_said_again(update: Update, title: str) -> bool:
    """ "Promised Bo a reply" and "signed lease to Ann" are titles too."""
    opening = [word for word in words(title[:40]) if word.tag != "subject"][:1]
    return any(word.entry.ending == "ed" and word.entry.base == update.verb for word in opening)


def _of_verbs(update: Update, news: Phrase, work: Phrase) -> Fit:
    if news.particle != work.particle:
        is_off = "off" in (news.particle, work.particle) and news.verb not in _OFF_ADDS_NOTHING
        if is_off or (news.particle and work.particle and news.verb == work.verb):
            return Fit.NONE
    if update.verb == "arrive":
        return Fit.UNSURE if work.verb in ("buy", "order") else Fit.NONE
    if not work.verb:
        return _of_bare(update, news, work)
    if news.verb == work.verb or work.verb in _ACHIEVES.get(news.verb, ()):
        return Fit.SURE
    return Fit.UNSURE if any({news.verb, work.verb} <= verbs for verbs in _AKIN) else Fit.NONE


def _of_bare(update: Update, news: Phrase, work: Phrase) -> Fit:
    if update.subject.lower().startswith(("on ", "in ", "at ", "by ")):
        return Fit.NONE
    if work.is_event:
        return Fit.SURE if news.verb in _ATTENDING else Fit.NONE
    # To get the water bill is not to pay it.
    is_paper = any("paper" in word.entry.classes for word in words(update.subject))
    if (update.verb == "get" and is_paper) or news.verb in ("order", "sign", "book"):
        return Fit.UNSURE
    return Fit.SURE if news.verb in _DISPOSING else Fit.NONE


def _of_things(news: Phrase, work: Phrase) -> Fit:
    if not news.core or not news.core <= work.things or work.core.isdisjoint(news.things):
        return Fit.NONE
    if not news.things <= work.things:
        # Where both say more, and differ, it is other work: "for Ana" and "for Bo".
        return Fit.UNSURE if work.things <= news.things else Fit.NONE
    is_whole = work.core <= news.things or (work.heads <= news.things and len(news.things) > 1)
    lacks_a_number = any(thing[0].isdigit() for thing in work.core - news.things)
    only_spoke_of_it = not news.topic.isdisjoint(work.core - work.topic)
    is_sure = is_whole and work.heads <= news.things and not lacks_a_number and not only_spoke_of_it
    return Fit.SURE if is_sure else Fit.UNSURE


def is_a_wait(title: str) -> bool:
    """Whether nothing is left to do once the thing has come."""
    said = [word.text for word in words(title[:60])[:7] if word.text not in ("i", "we", "am", "are", "still")]
    return f"{' '.join(said)} ".startswith(_WAITS) or ("owes" in said[:4] and not {"me", "us"}.isdisjoint(said))


def may_end_a_wait(update: Update) -> bool:
    return bool(update.by) or update.passive or update.verb in ("get", "receive", "hear")


def of_wait(update: Update, title: str, person: str) -> Fit:
    """For what has come from someone."""
    news, found = of_news(update), words(title[:300])
    who, actor = _things(words(person)), _things(words(update.by))
    wanted = _things(found) - _AWAITING
    # With no person named, the wait is on the thing itself.
    items = (wanted - who) or (frozenset() if actor or update.verb == "hear" else wanted)
    verb = term(words(update.verb)[0])
    said = news.things - (who - items) - {"it"}
    names_them = not who.isdisjoint(actor | news.things) or not wanted.isdisjoint(actor)
    was_awaited = verb in items and verb != "buy"
    if not (was_awaited or verb in _DELIVERING or verb in _ANSWERING):
        return Fit.NONE
    if not said:
        is_all = items - actor <= _ANSWERS | {verb} and (was_awaited or verb in _ANSWERING)
        is_all = is_all or (verb == "pay" and news.particle == "back" and "owes" in title.split())
        return Fit.NONE if not names_them else Fit.SURE if is_all else Fit.UNSURE
    if said.isdisjoint(items) or not (names_them or said <= items or items <= said):
        return Fit.NONE
    is_theirs = bool(actor) and update.verb in ("get", "receive")
    if is_theirs and not names_them:
        return Fit.NONE
    is_by_another = bool(actor) and not names_them and items != wanted
    is_handed_over = was_awaited or (verb in _DELIVERING and not news.topic and not is_theirs)
    is_same = said <= items and len(said) * 2 >= len(items - actor - _ANSWERS - {verb}) and "and" not in title.split()
    asks_for_more = any(a.text == "to" and b.entry.is_verb for a, b in pairwise(found))
    is_other_deed = asks_for_more and not was_awaited and items.isdisjoint(terms("send give share return get hear"))
    return Fit.SURE if is_same and is_handed_over and not is_by_another and not is_other_deed else Fit.UNSURE
