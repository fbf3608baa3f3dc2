"""Reads a text into claims: who takes what stance on what, with which values, under what conditions."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.text import lexicon
from aldus_cli.text.claims import vocabulary
from aldus_cli.text.claims.terms import is_surname, wording
from aldus_cli.text.claims.vocabulary import listed

Terms = list[str]

_MOST_CLAUSES = 8
_STANCES = frozenset("BE NOT LIKE ENDED NEED ALLOW ALWAYS USUALLY ONLY SWITCH MOVE NOW BEST ALSO MAX MIN".split())
_VERBS = frozenset("live employer born hometown school work commute drive cycle wake sleep allergy wish fear".split())
_OPENERS = frozenset({"WHEN", "FOR", "IN", "WITH"})

Set = frozenset[str]

PERIODS = frozenset("daily hourly weekly fortnightly monthly quarterly yearly".split())
_UNITS = frozenset("minute money age times percent degree cup 月 号 日 只 位 条 台 辆".split())
_ROLES = {"WHEN": "condition", "FOR": "condition", "IN": "setting", "TO": "setting", "FROM": "setting", "WITH": "aside"}
_PARTS = ("subject", "condition", "setting", "aside")
_SILENT = frozenset("AND THEN DID OVER UNDER".split()) | _ROLES.keys()


def is_word(term: str) -> bool:
    return term[0] not in "@=," and not (term.isascii() and term.isupper())


def _is_predicate(term: str) -> bool:
    return term in _STANCES or term in _VERBS or term in listed("words", "light")


def is_person(term: str) -> bool:
    return term in listed("words", "people")


def is_verb(term: str) -> bool:
    return term in _VERBS or (term.isascii() and is_word(term) and lexicon.english(term).is_verb)


def clauses(terms: Terms) -> list[Terms]:
    found: list[Terms] = []
    setting: Terms = []
    pieces = list(_pieces(terms))
    for piece in pieces:
        if piece is not pieces[-1] and _is_setting(piece):
            setting = [*setting, *piece, "THEN"] if piece[0] in _OPENERS else [*setting, *piece]
        elif found and (joined := _continued(found[-1], piece)):
            found[-1] = joined
        else:
            found.append([*setting, *(_subject(found[-1], piece) if found else []), *piece])
            setting = [term for term in setting if term[0] != "@"]
    return [each for clause in found[:_MOST_CLAUSES] for each in _distributed(clause)][: 2 * _MOST_CLAUSES]


def _pieces(terms: Terms) -> Iterator[Terms]:
    piece: Terms = []
    for term, following in zip(terms, [*terms[1:], ","], strict=False):
        opens_clause = term == "AND" and (following in ("I", "MY") or _is_predicate(following))
        if "NOT" in piece and following not in _STANCES and _is_predicate(following) and "LIKE" not in piece:
            opens_clause = False  # "I don't smoke or drink"
        if term in (",", "BUT", "BECAUSE") or (opens_clause and any(map(_is_predicate, piece))):
            yield from [piece] if piece else []
            piece = []
        else:
            piece.append(term)
    yield from [piece] if piece else []


def _is_setting(piece: Terms) -> bool:
    """ "On Mondays, ...", "For Atlas, ..." and "Actually, ..." belong to what follows."""
    if piece[0] == "WHEN" or piece[-1] == "THEN" or (piece[-1] == "project" and not any(map(_is_predicate, piece))):
        return True
    if {"SWITCH", "NOW"} & {*piece} and _is_heading(piece):
        return True
    if not any(map(is_word, piece)):
        return not {"NOT", "ENDED", "LIKE"} & {*piece} and not ("BE" in piece and piece[-1][0] in "=@")
    return piece[0] in _OPENERS and not any(map(_is_predicate, piece))


def _is_heading(piece: Terms) -> bool:
    """ "Switched dentists, ..." names an attribute and leaves its value to the next clause."""
    words = [term for term in piece if is_word(term) or term[0] in "=@" or term in ("NOT", "ENDED")]
    return len(words) == 1 and (words[0] in listed("words", "held") or words[0] in listed("words", "single"))


def _continued(clause: Terms, piece: Terms) -> Terms | None:
    """The clause with a piece that cannot stand alone: "..., always", "..., not coffee", "..., except in May"."""
    if piece[0] in ("WHEN", "OVER", "FOR") or (piece[0] == "IN" and not any(map(_is_predicate, piece))):
        return clause + piece
    if (
        piece[0] == "NOT"
        and len(piece) > 1
        and not {"NOT", "ENDED"} & {*clause}
        and not any(map(_is_predicate, piece[1:]))
    ):
        return [*clause, "OVER", *piece[1:]]
    if all(not is_word(term) or term in listed("words", "light") for term in piece):
        if "ENDED" in clause:
            return clause
        if piece[0] == "I" and "WHOLLY" in piece and any(is_word(term) and term not in clause for term in piece):
            return None
        if any(term[0] in "=@" for term in piece) and any(term[0] in "=@" for term in clause):
            return None
        return clause + [term for term in piece if term != "NOT" or "NOT" not in clause]
    return None


def _subject(before: Terms, piece: Terms) -> Terms:
    """A clause without a subject takes the one before it."""
    if not _is_predicate(piece[0]) and piece[0] not in ("he", "she"):
        return [term for term in before[:3] if term in listed("words", "people")] if piece[0] not in ("I", "MY") else []
    length = next((index for index, term in enumerate(before) if _is_predicate(term)), 0)
    if piece[0] in ("he", "she"):
        del piece[0]
    return [term for term in before[:length] if term[0] != "@"]


def _distributed(clause: Terms) -> list[Terms]:
    """ "I like tea and jazz" is two claims. Neither thing is then the only one."""
    if clause.count("AND") != 1 or "OVER" in clause:
        return [clause]
    at = clause.index("AND")
    start = max(
        (index + 1 for index in range(at) if not is_word(clause[index]) or _is_predicate(clause[index])), default=0
    )
    end = next((index for index in range(at + 1, len(clause)) if not is_word(clause[index])), len(clause))
    if start in (0, at) or end == at + 1:
        return [clause]
    return [[*clause[:start], *item, *clause[end:], "ALSO"] for item in (clause[start:at], clause[at + 1 : end])]


class Claim(NamedTuple):
    negative: bool
    marks: Set  # LIKE, ALWAYS, ENDED, NOW and the like
    words: Set  # what it is about, with its subject and conditions
    subject: Set  # those of the words that say whose claim it is; empty for the writer's own
    condition: Set  # those after "when", "if" and "for"
    setting: Set  # those after "in", "on", "at" and "to", which may be a condition or a value
    aside: Set  # those after "with" and "as"
    verbs: Set  # light verbs, which are not among the words
    times: Set  # days and parts of the day
    amounts: Set  # numbers, periods and clock times
    beaten: Set  # what it is preferred to, or what it replaces
    names: Set
    order: tuple[str, ...]

    @property
    def likes(self) -> bool:
        return "LIKE" in self.marks

    @property
    def is_own(self) -> bool:
        return not self.subject

    @property
    def is_doubly_negative(self) -> bool:
        """ "Never drive without glasses" affirms little."""
        return self.order.count("NOT") > 1

    @property
    def is_change(self) -> bool:
        return not self.marks.isdisjoint(("NOW", "SWITCH")) and "ALSO" not in self.marks


@lru_cache(maxsize=16384)
def claims(text: str) -> tuple[Claim, ...]:
    terms, names = wording(text)
    found = (_claim(clause, names) for clause in clauses(terms))
    return tuple(claim for claim in found if claim.words or claim.amounts or claim.times or claim.beaten)


def _claim(clause: Terms, names: Set) -> Claim:
    kept, loser = _comparison(_with_limits(_with_moves(_with_one_stance(_with_results(clause)))))
    marks = frozenset(term for term in kept if term.isascii() and term.isupper()) - _SILENT
    roles = dict(reversed(list(_roles(kept, names))))
    verbs = listed("words", "light").intersection(kept)
    words = _content(frozenset(roles) - verbs - PERIODS, kept, verbs)
    parts = {role: frozenset(word for word in words if roles.get(word) == role) for role in _PARTS}
    times = frozenset(term for term in kept if term.startswith(("@d", "@p")))
    return Claim(
        negative="ENDED" in marks or kept.count("NOT") % 2 == 1,
        marks=marks - {"NOT"},
        words=words,
        subject=parts["subject"],
        condition=parts["condition"],
        setting=parts["setting"],
        aside=parts["aside"],
        verbs=verbs,
        times=times,
        amounts=_amounts(kept, times) - words,
        beaten=_beaten(loser) - words,
        names=(names | _chinese_names(kept)) & words,
        order=tuple(kept),
    )


def _beaten(loser: Terms) -> Set:
    said = frozenset(term for term in loser if is_word(term) or term[0] in "@=") - listed("words", "light")
    return said and _content(said, loser, frozenset())


def _with_results(clause: Terms) -> Terms:
    """ "Was cut to" and "was moved to" say how things stand now."""
    changes = (["BE", "PAST", "SWITCH"], ["BE", "PAST", "MOVE"])
    return [term for at, term in enumerate(clause) if not at or clause[at - 1 : at + 2] not in changes]


def _with_one_stance(clause: Terms) -> Terms:
    """Only the outer stance counts: to support quitting is not to quit, and to like dull films is not to hate them."""
    if "ENDED" in clause and not {"support", "wish", "maybe"}.isdisjoint(clause[: clause.index("ENDED")]):
        at = clause.index("ENDED")
        if any(map(is_word, clause[at:])) and (clause[at - 1] in ("I", "wish", "maybe", "support", "TO")):
            return [*clause[:at], "quitting", *clause[at + 1 :]]
    inner = next((at for at in range(1, len(clause) - 2) if clause[at : at + 2] == ["NOT", "LIKE"]), 0)
    if inner and "LIKE" in clause[:inner] and is_word(clause[inner + 2]) and clause[inner - 1] != "I":
        return [*clause[:inner], "unpleasant", *clause[inner + 2 :]]
    return clause


def _with_moves(clause: Terms) -> Terms:
    """A person moves home; a meeting or a project moves to another time or tool."""
    if "MOVE" not in clause:
        return clause
    at = clause.index("MOVE")
    someone = all(is_person(term) for term in clause[:at] if is_word(term))
    to_place = any(map(vocabulary.regions, clause[at:])) and {"office", "company"}.isdisjoint(clause)
    home = to_place or (someone and not any(map(_is_time_or_tool, clause[at:])) and "NOT" not in clause[:at])
    return [*clause[:at], "SWITCH", *["live"] * home, *clause[at + 1 :]]


def _is_time_or_tool(term: str) -> bool:
    return term[0] in "@=" or any(k.rivalry != "taste" and "flat" not in k.members for k in vocabulary.kinds(term))


def _with_limits(clause: Terms) -> Terms:
    """One form for each limit: "never over an hour" is at most an hour, and "stop at 4" is not after 4."""
    terms = ["ABOVE" if a == "OVER" and (b[0] == "=" or b == "money") else a for a, b in pairwise([*clause, ","])]
    if not any(term[0] == "=" for term in terms):
        terms = [{"ABOVE": "OVER", "MAX": "UNDER" if "LIKE" in terms[:3] else "MAX"}.get(term, term) for term in terms]
    if "ABOVE" in terms and "NOT" in terms:
        return ["MAX" if term == "ABOVE" else term for term in terms if term != "NOT"]
    clock = next((term for term in terms if term[0] == "@" and ":" in term), "")
    bond, _, minute = clock.partition(":")
    if bond in ("@at", "@before") and "NOT" not in terms and ("stop" in terms or "ENDED" in terms or "finish" in terms):
        return _as_limit(terms, clock, f"@after:{minute}", ("stop", "finish", "ENDED"))
    if bond == "@until":
        return _as_limit(terms, clock, f"@{'before' if 'NOT' in terms else 'after'}:{minute}", ("NOT",))
    if bond in ("@after", "@before") and "ONLY" in terms and "NOT" not in terms:
        return _as_limit(terms, clock, f"@{'before' if bond == '@after' else 'after'}:{minute}", ("ONLY",))
    return terms


def _as_limit(terms: Terms, clock: str, limit: str, dropped: tuple[str, ...]) -> Terms:
    return [*(limit if term == clock else term for term in terms if term not in dropped), "NOT"]


def _comparison(clause: Terms) -> tuple[Terms, Terms]:
    """The clause without the thing that loses, and that thing."""
    if "UNDER" in clause:
        at = clause.index("UNDER")
        return [*clause[at + 1 :], "LIKE", "PREFER"], clause[:at]
    at = _pivot(clause)
    if not at:
        return clause, []
    ends = ("WHEN", "FOR", "IN", "NOW", "ALWAYS", "LIKE", "TO" if clause[at] == "FROM" else "")
    end = next((index for index in range(at + 2, len(clause)) if clause[index] in ends), len(clause))
    rest = clause[end + (clause[end : end + 1] == ["TO"]) :]
    return clause[:at] + rest + ["PREFER"] * ("LIKE" in clause), clause[at + 1 : end]


def _pivot(clause: Terms) -> int:
    """Where the loser starts: "over coffee", "prefer tea to coffee", "switched from Vim". 0 if there is none."""
    if "FROM" in clause and ("SWITCH" in clause or {"NOW", "employer"} <= {*clause}):
        return clause.index("FROM")
    if "OVER" in clause or "PREFER" not in clause:
        return clause.index("OVER") if "OVER" in clause else 0
    links = (index for index in range(1, len(clause)) if clause[index] == "TO" and not clause[index - 1].isupper())
    return max(links, default=0)


def _roles(clause: Terms, names: Set) -> Iterator[tuple[str, str]]:
    """Each word with the part that it plays."""
    start, end = _subject_span(clause, names)
    closed = clause.index("THEN") if "THEN" in clause else -1
    role = ""
    for index, term in enumerate(clause):
        if term in _ROLES and not (term == "TO" and index and clause[index - 1].isupper()):
            role = _ROLES[term] if role != "condition" else role
        elif term == "THEN" or (_is_predicate(term) and not (role == "condition" and "WHEN" in clause)):
            role = ""
        if is_word(term) or (
            term[0] == "=" and start < index == end - 1 and is_word(clause[index - 1]) and clause[index - 1].isascii()
        ):
            yield term, "condition" if index < closed else role or ("subject" if start <= index < end else "")


def _subject_span(clause: Terms, names: Set) -> tuple[int, int]:
    """What stands before the verb, or the side of "is" that names an attribute: "Sam is my manager"."""
    start = clause.index("THEN") + 1 if "THEN" in clause else 0
    if "BE" in clause:
        at = len(clause) - 1 - clause[::-1].index("BE")
        if _names_attribute(clause[:at]) and not (_names_attribute(clause[at:]) and "MY" in clause[at:]):
            return start, at
        if (
            _names_attribute(clause[at:])
            and clause[0] != "I"
            and ({"MY", "I", "FAVOURITE"} & {*clause[at:]} or (clause[0] in names and _names_attribute(clause[-1:])))
        ):
            return at, len(clause)
    return start, _verb_position(clause, start, names)


def _verb_position(clause: Terms, start: int, names: Set) -> int:
    first = next((term for term in clause[start:] if term[0] != "@" and term not in _ROLES), "I")
    someone = first == "MY" or first in names or first in listed("words", "people")
    if (
        first == "I"
        and clause[start + 1 : start + 2]
        and not is_person(clause[start + 1])
        and clause[start + 1].isascii()
    ):
        return start
    if not someone and is_verb(first) and "BE" not in clause and "live" not in clause[start + 1 :]:
        return start
    for index in range(start, len(clause)):
        if _is_predicate(clause[index]) or (
            someone and is_word(clause[index - 1]) and index > start and is_verb(clause[index])
        ):
            fronted = index > start + 1 and clause[index - 1] == "I"  # 香菜我不吃
            return start if fronted else index
    return start + 1 if first in names else start


def _names_attribute(terms: Terms) -> bool:
    attributes = (listed("words", "single"), listed("words", "held"), ("FAVOURITE", "PREFER"))
    return any(term in group for term in terms for group in attributes)


def _content(words: Set, clause: Terms, verbs: Set) -> Set:
    """Without the words that others imply. To "drink" with no object is to drink alcohol."""
    kinds = [kind for word in words for kind in vocabulary.kinds(word)]
    implied = frozenset().union(*(kind.implied for kind in kinds), _UNITS if any(t[0] == "=" for t in clause) else ())
    if "work" in words and any("bus" in kind.members for kind in kinds):
        words = words - {"work"} | {"commute"}
    if (
        "drink" in verbs
        and not kinds
        and words <= {word for word in clause[:2] if word.isascii() and word != "caffeine"}
    ):
        return words | {"alcohol"}
    return words - implied or verbs - {"have", "take", "use"}


def _amounts(clause: Terms, times: Set) -> Set:
    clocks = {term for term in clause if term[0] == "@" and ":" in term}
    periods = (
        PERIODS.intersection(clause) - ({"daily"} if clocks or times else set()) - ({"weekly"} if times else set())
    )
    return frozenset(_numbers(clause)) | clocks | periods


def _numbers(clause: Terms) -> Iterator[str]:
    for term, following in pairwise([*clause, ","]):
        if term[0] == "=":
            yield term + ("月" if following == "月" else "")


def _chinese_names(clause: Terms) -> Set:
    """Up to three characters that open with a surname, on either side of "is"."""
    at = next((index for index, term in enumerate(clause) if term in ("BE", "SWITCH", "lead")), -1)
    sides = ([term for term in side if is_word(term)] for side in (clause[:at], clause[at + 1 :]))
    return frozenset(term for side in sides if at >= 0 and 1 < len(side) < 4 and is_surname(side[0]) for term in side)
