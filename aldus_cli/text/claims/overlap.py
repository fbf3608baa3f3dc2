"""Whether claims that share only some words are about one thing, and whether the rest are rival choices.

Claims about different things tend to swap one word for another in the same place ("staging logs", "production
logs"), or to add a person, a condition or a modifier. Words that a paraphrase adds fall elsewhere.
"""

from itertools import groupby, pairwise
from typing import NamedTuple

from aldus_cli.text.claims import vocabulary
from aldus_cli.text.claims.claim import Claim, Set, is_person, is_verb, is_word
from aldus_cli.text.claims.vocabulary import Kind, listed
from aldus_cli.text.stems import stem

_APART = frozenset({"wish", "maybe", "spring", "summer", "autumn", "winter", "public-holiday"})
_SETTINGS = frozenset({"work", "home", "house", "company", "team", "家"})

PREFERRING = frozenset({"PREFER", "FAVOURITE", "BEST", "ONLY"})
_HABITUAL = frozenset({"ALWAYS", "USUALLY", "NEED"})
_MANY = frozenset({"speak", "learn", "know", "support", "teach", "skill", "wish", "have", "play"})
_ONE_WAY = frozenset({"commute", "drive", "code", "host"})
_LONGEST_VALUE = 4


class Extra(NamedTuple):
    """A run of words that only one claim has, and the shared words on either side of it."""

    words: tuple[str, ...]
    before: str
    after: str
    modifies: bool  # it stands right before a shared word, as "instant" does before "coffee"
    scopes: bool  # it follows "in", "for" or "when"

    @property
    def is_action(self) -> bool:
        return all(map(is_verb, self.words)) and not self.scopes

    @property
    def narrows(self) -> bool:
        return self.scopes or (self.modifies and not self.is_action)


class Overlap(NamedTuple):
    shared: Set
    ours: list[Extra]
    theirs: list[Extra]

    @property
    def size(self) -> float:
        return weight(self.shared)

    @property
    def is_substitution(self) -> bool:
        pairs = ((a, b) for a in self.ours for b in self.theirs)
        return any(a.before == b.before or a.after == b.after or (a.narrows and b.narrows) for a, b in pairs)


def weight(words: Set | tuple[str, ...]) -> float:
    """In words, of which a lone Chinese character is half."""
    return sum(0.5 if len(word) == 1 else 1 for word in words)


def overlap(a: Claim, b: Claim, values: Set = frozenset()) -> Overlap | None:
    """None when the claims are plainly about different things. `values` are the words that are known to differ."""
    first, second = a.words | a.beaten, b.words | b.beaten
    roots = {*map(stem, first - a.names)} & {*map(stem, second - b.names)}
    if not roots and first.isdisjoint(second):
        return None
    shared = first & second | {word for word in first | second if stem(word) in roots}
    ours, theirs = (words - shared - values - _vague(claim) for claim, words in ((a, first), (b, second)))
    ours, theirs = _with_settings(ours, first - shared, theirs), _with_settings(theirs, second - shared, ours)
    if (ours | theirs) & _APART or _has_own_scope(a, ours, shared) or _has_own_scope(b, theirs, shared):
        return None
    if _share_too_little(a, b, shared):
        return None
    found = Overlap(shared & first - listed("words", "vague"), _extras(a, ours, shared), _extras(b, theirs, shared))
    return found if _has_topic(found) and not found.is_substitution else None


def _share_too_little(a: Claim, b: Claim, shared: Set) -> bool:
    """Two people of whom different things are said, or one adjective before different nouns."""
    if len(shared) > 1:
        return shared <= a.names & a.subject | b.names & b.subject and bool(a.words - shared and b.words - shared)
    described = [{word for first, word in pairwise(c.order) if first in shared and word in c.words} for c in (a, b)]
    return all(described) and any(kind.rivalry == "contrast" for word in shared for kind in vocabulary.kinds(word))


def _with_settings(extra: Set, unshared: Set, other_extra: Set) -> Set:
    """Beside "on trips", "at work" is no longer vague."""
    return extra | unshared & _SETTINGS if other_extra else extra


def _has_topic(found: Overlap) -> bool:
    """Sharing a person is not enough."""
    return found.size >= 1 and not all(is_person(word) or word == "first" for word in found.shared)


def _vague(claim: Claim) -> Set:
    vague = listed("words", "vague") - (claim.condition if "WHEN" in claim.order else frozenset())
    return vague - {"long"} if claim.likes else vague


def _has_own_scope(claim: Claim, extra: Set, shared: Set) -> bool:
    """Another person, project or condition. "My sister Nerith" is no other person than "Nerith"."""
    introduced = bool(shared & claim.names & claim.subject)
    if not introduced and any(is_person(word) and (word in claim.subject or word in claim.condition) for word in extra):
        return True
    if claim.order[0] in extra & claim.subject and not claim.order[0].isascii() and claim.likes:
        return True  # a Chinese name has no capital to show it
    conditional = "WHEN" in claim.order or "THEN" in claim.order
    return bool(extra & claim.names) or (conditional and bool(extra & claim.condition))


def _extras(claim: Claim, extra: Set, shared: Set) -> list[Extra]:
    placed = [(index, term) for index, term in enumerate(claim.order) if term in extra or term in shared]
    runs = [list(run) for _, run in groupby(placed, key=lambda place: place[1] in extra)]
    edges = [[(-2, "^")], *runs, [(-2, "$")]]
    return [
        _extra(claim, before[-1][1], run, after[0])
        for before, run, after in zip(edges, runs, edges[2:], strict=False)
        if run[0][1] in extra
    ]


def _extra(claim: Claim, before: str, run: list[tuple[int, str]], after: tuple[int, str]) -> Extra:
    words = tuple(term for _, term in run)
    placed = not (claim.setting | claim.condition | {"before", "after"}).isdisjoint(words)
    qualifies = claim.order[0] == "I" and any(
        vocabulary.kinds(word) and not is_verb(word) for word in words
    )  # tea iced
    return Extra(words, before, after[1], modifies=after[0] == run[-1][0] + 1, scopes=placed or qualifies)


def added(extras: list[Extra]) -> float:
    return sum(weight(extra.words) for extra in extras)


def is_close(found: Overlap | None) -> bool:
    """Neither claim narrows the other, and most of the shorter one is shared."""
    if found is None or any(extra.narrows and weight(extra.words) >= 1 for extra in found.ours + found.theirs):
        return False
    least, most = sorted((added(found.ours), added(found.theirs)))
    return least <= found.size / 2 and most <= found.size + (found.size > 1)


def rivalry(ours: Set, theirs: Set) -> Kind | None:
    return next((kind for word in sorted(ours) for kind in vocabulary.kinds(word) if kind.members & theirs), None)


def has_rival(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    kind = rivalry(ours, theirs)
    if kind is None or new.words & old.words & kind.members:
        return False
    if _is_scope(kind, new, ours) or _is_scope(kind, old, theirs):
        return False
    return _is_exclusive(kind, new, old) and _agree_otherwise(
        new, old, ours - kind.members, theirs - kind.members, kind
    )


def _agree_otherwise(new: Claim, old: Claim, ours: Set, theirs: Set, kind: Kind) -> bool:
    if not ours & (new.subject | new.condition | new.setting) and not theirs & old.subject:
        models = ours <= new.names and theirs <= old.names - old.condition - old.setting - old.aside  # a Honda Civic
        if (models and (not ours | theirs or "walk" not in kind.members)) or (new.is_change and not ours):
            return True
    if ours | theirs <= listed("words", "idle"):
        return True
    return is_close(overlap(new, old, kind.members))


def _following(kind: Kind, claim: Claim) -> str:
    """The word that the member describes, if it stands before one."""
    return next((word for member, word in pairwise(claim.order) if member in kind.members and is_word(word)), "")


def _is_scope(kind: Kind, claim: Claim, words: Set) -> bool:
    """Whether the member says where the claim holds: "tabs in Python", "my cat likes fish"."""
    members = words & kind.members
    if is_person(_following(kind, claim)):  # 大儿子
        return True
    if members & claim.aside and claim.words - claim.aside - {"pay", "work"}:
        return not claim.likes
    if members & claim.condition:
        return not (claim.likes and "WHEN" not in claim.order and claim.words <= claim.condition)
    if members & claim.subject:
        if {"FAVOURITE", "BE"} <= claim.marks and claim.words - claim.subject:  # "my favourite city is Trieste"
            return True
        chosen = claim.marks & (PREFERRING | {"ALWAYS"}) and "use" not in claim.verbs
        return bool(members & listed("words", "people")) or not chosen
    others = claim.words - members - claim.setting - claim.subject - {"call", "email", "run"}
    return bool(members & claim.setting) and any(map(vocabulary.kinds, others))


def _is_exclusive(kind: Kind, new: Claim, old: Claim) -> bool:
    marks = new.marks | old.marks
    if "ALLOW" in marks or "SOMETIMES" in marks or "wish" in new.words:
        return False
    if kind.rivalry == "contrast" and "fear" in new.words:
        return False
    if kind.rivalry == "contrast" and new.likes and old.likes and not marks & PREFERRING:
        return not _following(kind, new) and not _following(kind, old)  # "I like my coffee hot"
    if kind.rivalry in ("opposite", "contrast"):
        return _are_opposed(new, old)
    if "ONLY" in marks or all(_is_first_choice(claim, kind) for claim in (new, old)):
        return not (new.beaten and old.beaten)
    several = new.likes or old.likes or not _MANY.isdisjoint(new.words | new.verbs)
    if "SWITCH" in new.marks or (new.is_change and ("PREFER" in new.marks or not several)):
        return True
    return not several and _serve_one_purpose(kind, new, old)


def _are_opposed(new: Claim, old: Claim) -> bool:
    if {"vegan", "vegetarian"} <= new.words | old.words:
        return new.is_change
    marks = new.marks | old.marks
    return new.likes == old.likes or bool(marks & (PREFERRING | _HABITUAL)) or "I" not in new.marks & old.marks


def _is_first_choice(claim: Claim, kind: Kind) -> bool:
    return bool(claim.marks & (PREFERRING | {"ALWAYS"})) and (claim.likes or kind.rivalry == "choice")


def _serve_one_purpose(kind: Kind, new: Claim, old: Claim) -> bool:
    if all("BE" in claim.marks and claim.subject for claim in (new, old)):
        return True
    purpose = new.words & old.words - listed("words", "people")
    if kind.rivalry == "taste":
        habitual = new.marks & _HABITUAL and old.marks & _HABITUAL
        return bool((purpose or new.times) and habitual) and not new.setting & kind.members
    marks = new.marks | old.marks
    ruled = "I" not in marks or marks & _HABITUAL or "use" in new.verbs & old.verbs or purpose & _ONE_WAY
    return bool(purpose and ruled)


def has_new_tool(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """Two unlisted names, or after "switched" any two things, in one place of otherwise equal claims."""
    if ours & (new.subject | new.condition) or theirs & (old.subject | old.condition) or new.likes or old.likes:
        return False
    if "have" in new.verbs & old.verbs:
        return False
    shared = new.words & old.words
    named = ours <= new.names and theirs <= old.names
    if named and "use" in new.verbs & old.verbs and not ours & new.setting:
        unrelated = all(any(map(vocabulary.kinds, words)) for words in (ours, theirs))
        purpose = shared - new.names - new.subject - {"project", "work"}
        return bool(purpose) or (new.is_change and bool(shared) and not unrelated)
    if all({"MY", "ONLY", "BE"} <= claim.marks for claim in (new, old)) and new.subject == old.subject:
        return bool(new.subject) and rivalry(ours, theirs) is not None
    several = "MY" in new.marks | old.marks and (new.subject != old.subject or any(map(is_person, new.subject)))
    if named and not several and all("BE" in claim.marks and claim.subject for claim in (new, old)):
        return bool(ours & new.setting) == bool(theirs & old.setting) and not new.subject & new.names
    changed = new.is_change and ("SWITCH" in new.marks or named)
    topic = shared - new.aside - {"live", "spring", "summer", "autumn", "winter"}
    return changed and weight(topic) >= 1 and max(len(ours), len(theirs)) <= _LONGEST_VALUE
