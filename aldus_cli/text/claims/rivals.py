"""One choice in place of another: window for aisle, Emacs for Vim, tea for coffee."""

from itertools import pairwise

from aldus_cli.text.claims import paraphrase, vocabulary
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.clauses import is_person, is_word
from aldus_cli.text.claims.lists import listed
from aldus_cli.text.claims.vocabulary import Kind

PREFERRING = frozenset({"PREFER", "FAVOURITE", "BEST", "ONLY"})
_HABITUAL = frozenset({"ALWAYS", "USUALLY", "NEED"})
_MANY = frozenset({"speak", "learn", "know", "support", "teach", "skill", "wish", "have", "play"})
_ONE_WAY = frozenset({"commute", "drive", "code", "host"})
_LONGEST_VALUE = 4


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
    return paraphrase.is_close(paraphrase.overlap(new, old, kind.members))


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
    return changed and paraphrase.weight(topic) >= 1 and max(len(ours), len(theirs)) <= _LONGEST_VALUE
