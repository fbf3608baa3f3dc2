"""A brain dump: several things to do with only commas between them, some with no verb."""

from itertools import pairwise

from aldus_cli.text.reader.clauses import is_step, only_qualifies
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.sentences import outside_quotes
from aldus_cli.text.reader.wording import lead_in

_HEADINGS = frozenset(
    """brain dump|braindump|dump|things to do|stuff to do|to do|to do list|todo list|errands|chores|on my plate
    |on my list|my list|loose ends|admin|life admin""".replace("\n    ", "").split("|")
)
_ERRANDS = frozenset({"service", "gathering", "chore"})
_WARES = frozenset({"food", "goods"})
_ASSERTING = frozenset("subject be was modal not do question judgement mood hedge degree".split())
_LEANING = frozenset("preposition conjunction particle limit frequency comparative compare polite".split())
_BACK_REFERENCES = frozenset("it them him her this that".split())
_LONGEST_ITEM = 10
_LEAST = 3


def items(sentence: Passage, *, headed: bool = False) -> list[Passage]:
    """Empty for a sentence that is none, such as "buy milk, eggs and bread"."""
    start = _past_heading(sentence)
    headed = headed or start > sentence.start
    pieces = _pieces(sentence.between(start, sentence.end))
    if len(pieces) < _LEAST or any(_asserts(piece) for piece in pieces):
        return []
    if not headed and not _is_dump(sentence, pieces):
        return []
    groups = [[pieces[0]]]
    for piece in pieces[1:]:
        if _continues(groups[-1][0], piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    found = [sentence.between(group[0].start, group[-1].end) for group in groups]
    return found if len(found) >= _LEAST - headed else []


def _past_heading(sentence: Passage) -> int:
    colon = next((word for word in sentence.words[:8] if word.text in (":", "-")), None)
    before = sentence.source[sentence.start : colon.start] if colon else ""
    name = before[lead_in(before).fillers_end :].strip().lower().replace("-", " ")
    return colon.end if colon and name in _HEADINGS else sentence.start


def _pieces(sentence: Passage) -> list[Passage]:
    """A piece with only a time or a lead-in goes with the next, and the "and" of the last is left out."""
    found, edges = sentence.words, [sentence.start]
    for at in outside_quotes(found):
        if found[at].text == "," and 0 < at < len(found) - 2 + (found[-1].text != "."):
            inside_a_number = found[at - 1].text[-1].isdigit() and found[at + 1].start == found[at].end
            opening = sentence.source[sentence.start : found[at].end] if len(edges) == 1 and at < 12 else ""
            is_opening = bool(opening) and (
                lead_in(opening).end == len(opening) or all(word.tag == "time" for word in found[:at])
            )
            if not inside_a_number and not is_opening:
                joiner = found[at + 1] if found[at + 1].text in ("and", "then", "also", "plus") else found[at]
                edges += [found[at].start, joiner.end]
    edges.append(sentence.end)
    return [sentence.between(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _is_order(piece: Passage) -> bool:
    opening = piece.text[:120]
    verb, _, rest = opening[lead_in(opening).end :].lower().partition(" ")
    return is_step(piece) or (verb == "do" and not rest.startswith(("not ", "i ", "we ", "you ")))


def _asserts(piece: Passage) -> bool:
    said = piece.content
    if _is_order(piece) or only_qualifies(said):
        return len(said) > 2 * _LONGEST_ITEM
    return len(said) > _LONGEST_ITEM or any(
        word.tag in _ASSERTING or (word.entry.ending == "ed" and word.entry.is_verb) or not word.text.isascii()
        for word in said
    )


def _is_dump(sentence: Passage, pieces: list[Passage]) -> bool:
    """Some piece must be unlike an object of the first verb."""
    scores = sentence.scores
    if scores.commitment < 0.3 or scores.thought > 0.4 or scores.decision + scores.memory > 0.5:
        return False
    later = [piece for piece in pieces[1:] if not only_qualifies(piece.content) and not _leans(piece)]
    if any(is_step(piece) for piece in later) or any(piece.is_dated for piece in later[:-1]):
        return True
    errands = [piece for piece in later if _is_errand(piece)]
    return bool(errands) and not (is_step(pieces[0]) and all(map(_is_errand, pieces)))


def _is_errand(piece: Passage) -> bool:
    """Told by its last noun: "dentist", "team lunch with Bo"."""
    said = piece.content
    head = next((a for a, b in pairwise(said) if b.is_preposition), said[-1] if said else None)
    return head is not None and head.tag in _ERRANDS


def _leans(piece: Passage) -> bool:
    said = piece.content
    refers_back = any(word.text in _BACK_REFERENCES for word in (*said[1:2], said[-1]))
    return refers_back or said[0].tag in _LEANING


def _continues(first: Passage, piece: Passage) -> bool:
    said = piece.content
    if only_qualifies(said) or _leans(piece):
        return True
    if is_step(piece):
        return False
    is_name = all(piece.source[word.start].isupper() or word.tag == "kin" or word.text == "and" for word in said)
    is_ware = said[-1].tag in _WARES and any(word.tag in _WARES for word in first.content) and not first.is_dated
    return is_name or is_ware or said[0].text[0].isdigit() or (said[0].text == "the" and is_step(first))
