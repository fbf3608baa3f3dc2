"""Whether two texts mean the same work or the same thing, in either language.

Repeats, routines, corrections and learned files ask whether one text rewords another, and compare the same terms.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.text.lexicon import THINGS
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
        换 更换 換|写 撰写 寫|打扫 清理 收拾|妈妈 妈 母亲 媽媽|爸爸 爸 父亲|还款 归还|回复 回|\
        做 做完 完成 搞定 弄完 做好 弄好""".split("|"),
    )
    for word in group
}
_WAITS = ("waiting on ", "waiting for ", "waiting to hear ", "awaiting ", "blocked on ", "chase ", "nudge ")
_ALIKE = 0.6
_DECIDING = "decided agreed chose use 决定"
_IDIOMS = {("pick", "up"): "buy", ("give", "call"): "call", ("get", "done"): "finish"}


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
    found = [word for word in words(text) if not (word.is_punctuation or word.is_preposition or word.text in _EMPTY)]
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


def is_a_wait(title: str) -> bool:
    """Whether nothing is left to do once the thing has come."""
    said = [word.text for word in words(title[:60])[:7] if word.text not in ("i", "we", "am", "are", "still")]
    return f"{' '.join(said)} ".startswith(_WAITS) or ("owes" in said[:4] and not {"me", "us"}.isdisjoint(said))
