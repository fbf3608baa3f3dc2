"""Hashes by which a forgotten statement is known again in other words. Pure.

A statement's gist is the set of its stems, without what tense, order and fillers add. Two with one gist are the same
unless a role differs, as in "from A to B" and "from B to A". The hashes are stored, so a change here loses them.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import pairwise

from aldus_cli.text.stems import stem
from aldus_cli.text.words import Word, words

_LONGEST = 2000
_FILLERS = re.compile(
    r"(?i)\b(?:you know|i mean|i think|i guess|in the end|at last|of course|after all|by the way|for the record"
    r"|(?:kind|sort) of|all right|just so you know|to be (?:honest|clear)|(?:made|took|reached) (?:a|the)(?= decision)"
    r"|as of now|(?:going|got|needs?|needed) to|remind me to|remember (?:to|that)"
    r"|^\W*(?:well|right|look|note|also)\b[,:])"
    r"|我们|我們|咱们|大家|已经|已經|决定|決定|最终|最終|最后|终于|其实|其實|那个|这个|然后|所以|总之|反正|基本上|一致|正式|还是"
    r"|就是|真的|确实|打算|需要|一下|好的|现在|目前|[我咱了的地得过過着已就将將会會要是把都也还啊吧呢呀嘛啦哦嗯呃]"
)
_ALIKE = {"使用": "用", "采用": "用", "改为": "改成", "没有": "不", "没": "不", "别": "不", "沒": "不"}
_EMPTY = frozenset(
    """a an the this that these those i we me us my our myself ourselves it its 's am is are was were be been being
    have has had having do does did done will would shall should must let and but so then of in on at by with as
    ok okay yes yeah um uh er erm hmm oh anyway actually basically honestly frankly really just simply finally already
    now still also too definitely certainly officially ultimately eventually literally totally truly indeed please very
    btw fyi rather decide decides decided deciding decision agree agrees agreed""".split()
)
_ROLES = {
    **{word: word for word in "to from for before after 到 从 比 给 向 成 对".split()},
    **dict.fromkeys(("not", "never", "no", "不"), "not"),
    **dict.fromkeys(("over", "than", "instead"), "over"),
    "into": "to",
}
_UNCOUNTED = ("to", "for", "对")
_JOINED = ("and", "or", "和", "跟", "与")
_PERSON = re.compile("[小老阿]?[张王李赵刘陈杨黄吴周徐孙朱胡郭何林罗郑]")
_REASON = re.compile(r"(?i)\b(?:because|since)\b|因为|由于")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。！？\n]")


def hashes(text: str) -> set[str]:
    """To store for a forgotten text: those of the whole, of each sentence, and of each without its reason."""
    found = set()
    for statement in {one for piece in (text, *_SENTENCE_END.split(text)) for one in _with_and_without_reason(piece)}:
        gist, roles = _read(statement)
        found |= {_hash(gist)} if gist else set()
        for role, fillers in roles.items():
            found |= {_hash(gist, role), *(_hash(gist, role, one) for one in fillers)}
    return found


def is_among(text: str, stored: Collection[str]) -> bool:
    for gist, roles in map(_read, _with_and_without_reason(text)):
        shared = (role for role in roles if _hash(gist, role) in stored)
        if _hash(gist) in stored and all(any(_hash(gist, r, one) in stored for one in roles[r]) for r in shared):
            return True
    return False


def _with_and_without_reason(text: str) -> set[str]:
    return {text, _REASON.split(text)[0]} if len(text) <= _LONGEST else set()


def _read(text: str) -> tuple[str, dict[str, list[str]]]:
    """Its gist, and what fills each of its roles."""
    text = re.sub(r"[*_`]|(?<!\S)[+#][^\W\d][\w.-]*", "", unicodedata.normalize("NFKC", text))
    text = re.sub("|".join(_ALIKE), lambda found: _ALIKE[found[0]], _FILLERS.sub(" ", text))
    found = [word for word in words(re.sub("([\u3400-\u9fff])", r" \1 ", text)) if not word.is_punctuation]
    kept = [word for word in found if word.text not in _EMPTY]
    stems = [_ROLES.get(word.text) or stem(word.text) for word in kept]
    roles: dict[str, list[str]] = {}
    for own, following in pairwise(stems):
        if own in _ROLES.values() and following not in _ROLES.values():
            roles.setdefault(own, []).append(following)
        elif own[0].isdigit() and not following[0].isdigit():
            roles.setdefault(f"how many {following}", []).append(own)
    # A negation is known by what it denies, and "not to go" denies the same as "to not go".
    content = [one for one in stems if one not in _UNCOUNTED]
    roles["not"] = [after for one, after in pairwise(content) if one == "not"]
    verbs = {stem(word.text) for word in kept if word.entry.is_verb}
    roles["to"] = [one for one in roles.get("to", ()) if one not in verbs]
    if len(names := list(_names(text, found))) > 1:
        roles[" ".join(sorted(names))] = [" ".join(names)]
    return " ".join(sorted(set(content))), {role: fillers for role, fillers in roles.items() if fillers}


def _names(text: str, found: list[Word]) -> Iterator[str]:
    """Those whose order says who does what, as in "Anna owes Ben". A preposition or an "and" frees a name of that."""
    capitals = {word.lower() for word in re.findall(r"[A-Z][A-Za-z]+", text)}
    people = {name[-1] for name in _PERSON.findall(text)}
    names = {word.text for word in found if word.text in people or (word.text in capitals and not word.tag)}
    for at, word in enumerate(found):
        before, after = found[max(at - 2, 0) : at], [one.text for one in found[at + 1 : at + 4]]
        is_placed = bool(before) and (before[-1].is_preposition or before[-1].text in _ROLES)
        is_paired = bool(after) and after[0] in _JOINED and not names.isdisjoint(after[1:])
        if word.text in names and word.text not in _EMPTY and not is_placed and not is_paired:
            yield word.text


def _hash(*parts: str) -> str:
    return sha256("\0".join(("gist", *parts)).encode(errors="replace")).hexdigest()[:20]
