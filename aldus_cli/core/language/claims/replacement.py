"""Conflicts of value: two claims agree on all but one thing, of which there can be only one."""

from aldus_cli.core.language.claims import amounts, vocabulary
from aldus_cli.core.language.claims.claim import Claim, Set
from aldus_cli.core.language.claims.lists import listed
from aldus_cli.core.language.claims.sameness import do_alike, is_swapped
from aldus_cli.core.language.claims.vocabulary import Kind

_PREFERRING = frozenset({"PREFER", "FAVOURITE", "BEST", "ONLY"})
_HABITUAL = frozenset({"ALWAYS", "USUALLY", "NEED"})
_PLACES = frozenset({"live", "born", "hometown"})
_VERBAL = _PLACES | {"employer", "school", "major", "lead", "drive", "support", "deadline"}
_FOR_GOOD = frozenset({"born", "birthday", "hometown", "married", "graduate", "anniversary", "major"})
_MANY = frozenset({"speak", "learn", "know", "support", "teach", "skill"})
_FILLERS = frozenset(
    {"time", "long", "last", "cost", "take", "place", "start", "spend", "length", "date", "day", "market"}
)


def replaces(new: Claim, old: Claim) -> bool:
    if "PAST" in new.marks | old.marks and not new.words & old.words & _FOR_GOOD:
        return False
    if (
        not do_alike(new, old)
        or "ENDED" in new.marks | old.marks
        or (new.beaten and old.beaten and new.beaten != old.beaten)
    ):
        return False
    ours, theirs = new.words - old.words, old.words - new.words
    if ours | theirs <= _FILLERS or (new.is_change and not ours and _is_unscoped(theirs, old)):
        return bool(new.words or not old.words) and not is_swapped(new, old) and _new_time_or_amount(new, old)
    if new.negative or "ALSO" in new.marks | old.marks or not _same_times(new, old) or not ours or not theirs:
        return False
    return (
        _new_attribute(new, old, ours, theirs)
        or _new_member(new, old, ours, theirs)
        or _new_tool(new, old, ours, theirs)
    )


def _is_unscoped(words: Set, claim: Claim) -> bool:
    """Whether a change may leave these words unsaid: "standup is now at 10" of the team standup."""
    return len(words) == 1 < len(claim.words) and words.isdisjoint(
        claim.condition | claim.names | listed("words", "people") - {"team"}
    )


def _same_times(new: Claim, old: Claim) -> bool:
    return new.times == old.times or (new.is_change and not new.times)


def _new_time_or_amount(new: Claim, old: Claim) -> bool:
    days, parts = (_of_kind(kind, new, old) for kind in ("@d", "@p"))
    timed = bool(amounts.clocks(new) and amounts.clocks(old))
    one_occasion = days[0] == days[1] or (not days[0] and (new.is_change or "BE" in new.marks))
    if one_occasion and (parts[0] == parts[1] or timed) and amounts.differ(new, old):
        return True
    if new.negative or "ALSO" in new.marks | old.marks:
        return False
    if all(days) and not days[0] & days[1]:
        # Different hours on different days are two rules, unless the thing is one fixed event.
        several = len(days[0]) > 1 or len(days[1]) > 1
        return (
            _has_one_time(new, old)
            and (not several or not new.amounts)
            and (amounts.agree(new, old) or not new.amounts or not old.amounts or new.is_change)
        )
    return days[0] == days[1] and all(parts) and not parts[0] & parts[1] and _has_one_time(new, old)


def _of_kind(kind: str, *claims: Claim) -> list[Set]:
    return [frozenset(time for time in claim.times if time.startswith(kind)) for claim in claims]


def _has_one_time(new: Claim, old: Claim) -> bool:
    marks = new.marks | old.marks
    if "ALLOW" in marks or "SOMETIMES" in marks:
        return False
    fixed = all("BE" in claim.marks and claim.subject for claim in (new, old)) or "deadline" in new.words
    weekly = (
        not new.words.isascii()
        if isinstance(new.words, str)
        else "weekly" in new.order and "weekly" in old.order and "I" not in marks
    )
    return new.is_change or bool(marks & _PREFERRING) or fixed or weekly or "ALWAYS" in new.marks & old.marks


def _new_attribute(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """A home, an employer, a manager, a favourite."""
    shared = new.words & old.words
    attributes = shared & (listed("words", "single") | listed("words", "held"))
    if (
        ours & (new.subject | new.condition)
        and not _is_holder(new, ours)
        or theirs & (old.subject | old.condition)
        and not _is_holder(old, theirs)
    ):
        return False
    if "FAVOURITE" in new.marks & old.marks:
        return "BE" in new.marks & old.marks and bool(shared & new.subject & old.subject)
    if new.likes or old.likes or not attributes or ("wish" in ours | theirs) or "maybe" in ours | theirs:
        return False
    if "employer" in attributes and any(map(vocabulary.regions, ours)) != any(map(vocabulary.regions, theirs)):
        return False
    if attributes & _PLACES:
        return _other_place(new, old, ours - new.aside, theirs - old.aside)
    if not attributes & _VERBAL and not all(
        c.marks & {"BE", "SWITCH"}
        and attributes & (c.subject | {"name", "bank", "spouse", "field", "manager", "surname"})
        for c in (new, old)
    ):
        return False
    ours, theirs = ours - new.aside - new.setting or ours, theirs - old.aside - old.setting or theirs
    named = bool(ours & new.names), bool(theirs & old.names)
    if attributes & listed("words", "single"):
        return named[0] == named[1] or new.is_change or "name" in attributes
    return (
        ours <= new.names
        and theirs <= old.names
        and new.setting & ours
        == new.setting & ours - new.setting | (ours & new.setting if theirs & old.setting else frozenset())
    )


def _is_holder(claim: Claim, words: Set) -> bool:
    """ "Sam leads Atlas": here the subject is the value."""
    return "lead" in claim.words and words <= claim.subject and claim.order[-1] != "lead" and "BE" not in claim.marks


def _other_place(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    if any(kind.implied == {"season"} for word in ours | theirs for kind in vocabulary.kinds(word)):
        return False
    first, second = ([word for word in claim.words if vocabulary.regions(word)] for claim in (new, old))
    if first and second and {*first} != {*second}:
        return all(_apart(a, b) for a in first for b in second)
    if not ours or not theirs:
        return False
    if any(map(vocabulary.is_region, {*first} ^ {*second})) and not new.is_change:
        return False
    named = [
        bool(words & claim.names or places) or not min(words).isascii()
        for words, claim, places in ((ours, new, first), (theirs, old, second))
    ]
    if all(named):
        # An unknown name beside a known city may be a part of it.
        return new.is_change or (
            bool(first) == bool(second) and min(ours).isascii() and ours <= new.names and theirs <= old.names
        )
    return not any(named) and ("SWITCH" in new.marks or _rivalry(ours, theirs) is not None)


def _apart(a: str, b: str) -> bool:
    return a != b and a not in vocabulary.regions(b) and b not in vocabulary.regions(a)


def _rivalry(ours: Set, theirs: Set) -> Kind | None:
    return next((kind for word in sorted(ours) for kind in vocabulary.kinds(word) if kind.members & theirs), None)


def _new_member(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """Aisle for window, Emacs for Vim, tea for coffee."""
    kind = _rivalry(ours, theirs)
    if (
        kind is None
        or new.words & old.words & kind.members
        or _is_scope(kind, new, ours)
        or _is_scope(kind, old, theirs)
    ):
        return False
    extra_new, extra_old = ours - kind.members - _FILLERS, theirs - kind.members - _FILLERS
    if extra_new or extra_old:
        scoped = extra_new & (new.subject | new.condition | new.setting) or extra_old & old.subject
        models = extra_new <= new.names and extra_old <= old.names and not extra_old & (old.condition | old.setting)
        if scoped or not (models or (new.is_change and not extra_new)):
            return False
    return _is_exclusive(kind, new, old)


def _is_scope(kind: Kind, claim: Claim, words: Set) -> bool:
    """Whether the member says where the claim holds: "tabs in Python", "my cat likes fish"."""
    members = words & kind.members
    if members & claim.condition:
        return not (claim.likes and "WHEN" not in claim.order and claim.words <= claim.condition)
    if members & claim.subject:
        return (
            bool(members & listed("words", "people"))
            or not claim.marks & {*_PREFERRING, "ALWAYS"}
            or "use" in claim.verbs
        )
    others = claim.words - members - claim.setting - claim.subject
    return bool(members & claim.setting) and any(
        k.rivalry != "calendar" for word in others - {"call", "email", "run"} for k in vocabulary.kinds(word)
    )


def _is_exclusive(kind: Kind, new: Claim, old: Claim) -> bool:
    marks = new.marks | old.marks
    if "ALLOW" in marks or "SOMETIMES" in marks or "wish" in new.words:
        return False
    if kind.rivalry == "opposite":
        dietary = (new.words | old.words) >= {"vegan", "vegetarian"}
        return (
            new.is_change
            if dietary
            else new.likes == old.likes or bool(marks & (_PREFERRING | _HABITUAL)) or "I" not in new.marks & old.marks
        )
    if "ONLY" in marks or all(
        claim.marks & (_PREFERRING | {"ALWAYS"}) and (claim.likes or kind.rivalry == "choice") for claim in (new, old)
    ):
        return not (new.beaten and old.beaten)
    if "SWITCH" in new.marks or (
        new.is_change
        and (
            "PREFER" in new.marks
            or not (
                new.likes
                or old.likes
                or "have" in new.verbs
                or "learn" in new.words
                or "speak" in new.words
                or "play" in new.verbs
            )
        )
    ):
        return True
    if new.likes or old.likes:
        return False
    if all("BE" in claim.marks and claim.subject for claim in (new, old)):
        return True
    shared = new.words & old.words
    if kind.rivalry == "taste":
        return (
            bool(shared or new.times)
            and bool(new.marks & _HABITUAL and old.marks & _HABITUAL)
            and not new.setting & kind.members
        )
    ruled = "I" not in marks or bool(marks & _HABITUAL) or "use" in new.verbs & old.verbs
    purpose = shared - listed("words", "people")
    return (
        bool(purpose) and purpose.isdisjoint(_MANY) and (ruled or not purpose.isdisjoint(("commute", "drive", "code")))
    )


def _new_tool(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """Two names, or after "switched" any two things, in one place of an otherwise equal claim."""
    if ours & (new.subject | new.condition) or theirs & (old.subject | old.condition) or new.likes or old.likes:
        return False
    shared = new.words & old.words
    named = ours <= new.names and theirs <= old.names
    purpose = shared - new.names - new.subject - {"project", "work"}
    if named and "use" in new.verbs & old.verbs and not (ours & new.setting):
        listed_apart = all(any(map(vocabulary.kinds, words)) for words in (ours, theirs))
        return bool(purpose) or (new.is_change and bool(shared) and not listed_apart)
    if named and all("BE" in claim.marks and "MY" not in claim.marks and claim.subject for claim in (new, old)):
        return bool(ours & new.setting) == bool(theirs & old.setting) and not new.subject & new.names
    return bool(shared) and new.is_change and ("SWITCH" in new.marks or named) and len(ours) <= 4 >= len(theirs)
