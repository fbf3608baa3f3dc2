"""Cuts a text's terms into clauses that each make one claim and can stand alone."""

from collections.abc import Iterator

from aldus_cli.text import lexicon
from aldus_cli.text.claims.lists import listed

Terms = list[str]

_MOST_CLAUSES = 8
_STANCES = frozenset("BE NOT LIKE ENDED NEED ALLOW ALWAYS USUALLY ONLY SWITCH MOVE NOW BEST ALSO MAX MIN".split())
_VERBS = frozenset("live employer born hometown school work commute drive cycle wake sleep allergy wish fear".split())
_OPENERS = frozenset({"WHEN", "FOR", "IN", "WITH"})


def is_word(term: str) -> bool:
    return term[0] not in "@=," and not (term.isascii() and term.isupper())


def is_predicate(term: str) -> bool:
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
        opens_clause = term == "AND" and (following in ("I", "MY") or is_predicate(following))
        if "NOT" in piece and following not in _STANCES and is_predicate(following) and "LIKE" not in piece:
            opens_clause = False  # "I don't smoke or drink"
        if term in (",", "BUT", "BECAUSE") or (opens_clause and any(map(is_predicate, piece))):
            yield from [piece] if piece else []
            piece = []
        else:
            piece.append(term)
    yield from [piece] if piece else []


def _is_setting(piece: Terms) -> bool:
    """ "On Mondays, ...", "For Atlas, ..." and "Actually, ..." belong to what follows."""
    if piece[0] == "WHEN" or piece[-1] == "THEN" or (piece[-1] == "project" and not any(map(is_predicate, piece))):
        return True
    if {"SWITCH", "NOW"} & {*piece} and _is_heading(piece):
        return True
    if not any(map(is_word, piece)):
        return not {"NOT", "ENDED", "LIKE"} & {*piece} and not ("BE" in piece and piece[-1][0] in "=@")
    return piece[0] in _OPENERS and not any(map(is_predicate, piece))


def _is_heading(piece: Terms) -> bool:
    """ "Switched dentists, ..." names an attribute and leaves its value to the next clause."""
    words = [term for term in piece if is_word(term) or term[0] in "=@" or term in ("NOT", "ENDED")]
    return len(words) == 1 and (words[0] in listed("words", "held") or words[0] in listed("words", "single"))


def _continued(clause: Terms, piece: Terms) -> Terms | None:
    """The clause with a piece that cannot stand alone: "..., always", "..., not coffee", "..., except in May"."""
    if piece[0] in ("WHEN", "OVER", "FOR") or (piece[0] == "IN" and not any(map(is_predicate, piece))):
        return clause + piece
    if (
        piece[0] == "NOT"
        and len(piece) > 1
        and not {"NOT", "ENDED"} & {*clause}
        and not any(map(is_predicate, piece[1:]))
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
    if not is_predicate(piece[0]) and piece[0] not in ("he", "she"):
        return [term for term in before[:3] if term in listed("words", "people")] if piece[0] not in ("I", "MY") else []
    length = next((index for index, term in enumerate(before) if is_predicate(term)), 0)
    if piece[0] in ("he", "she"):
        del piece[0]
    return [term for term in before[:length] if term[0] != "@"]


def _distributed(clause: Terms) -> list[Terms]:
    """ "I like tea and jazz" is two claims. Neither thing is then the only one."""
    if clause.count("AND") != 1 or "OVER" in clause:
        return [clause]
    at = clause.index("AND")
    start = max(
        (index + 1 for index in range(at) if not is_word(clause[index]) or is_predicate(clause[index])), default=0
    )
    end = next((index for index in range(at + 1, len(clause)) if not is_word(clause[index])), len(clause))
    if start in (0, at) or end == at + 1:
        return [clause]
    return [[*clause[:start], *item, *clause[end:], "ALSO"] for item in (clause[start:at], clause[at + 1 : end])]
