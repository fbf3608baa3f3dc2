"""Where a sentence says several things: "do this and do that" or a list with only commas, but not "salt and pepper"."""

from collections.abc import Sequence
from itertools import pairwise

from aldus_cli.model.records import RecordType
from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader import titles
from aldus_cli.text.reader.layout import outside_quotes
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.titles import lead_in
from aldus_cli.text.reader.verdicts import is_report, own_view
from aldus_cli.text.words import Word, is_han

_JOINERS = frozenset(", and then also plus but so - + 然后 然後 另外 顺便 再 并且".split())
# These join only where they do not sit inside a clause, as in "I also need".
_ADVERBS = frozenset("also so then 再".split())
# After these, "and" joins what is to be asked or said, not two things to do.
_EMBEDDING = frozenset("whether if that why how what when because unless 如果 要是 让 比起 与其".split())
_BACK_REFERENCES = frozenset("it them him her this that one 他 她 它 他们".split())
_ON_THE_WAY = frozenset("go come try run pop stop swing head drive sit log 去".split())
_FOLLOW_ONS = frozenset("ask tell see find make bring 问 看 带".split())
_OFTEN_NOUNS = frozenset("water phone mail post file print pack message invoice draft".split())
_OBJECT_OPENERS = frozenset("determiner possessive particle number kin service fresh".split())
_SPEAKERS = frozenset("i we my 我 我们".split())
_WISHES = frozenset("wish want love like hope someday miss thinking dream 想 想要 希望 要是".split())
_FILLERS = frozenset("subject be have modal determiner hedge degree".split())
_ASIDES = frozenset(
    """due done deadline needs need to takes take ready ideally latest preferably if possible about sharp at or
    doing urgent important asap
    截止 完成 最晚 大约 需要""".split()
)
_SURE = 0.7
_LONGEST_HEAD = 25

_HEADINGS = frozenset(
    """brain dump|braindump|dump|things to do|stuff to do|to do|to do list|todo list|errands|chores|on my plate
    |on my list|my list|loose ends|admin|life admin""".replace("\n    ", "").split("|")
)
_ERRANDS = frozenset({"service", "gathering", "chore"})
_WARES = frozenset({"food", "goods"})
_ASSERTING = frozenset("subject be was modal not do question judgement mood hedge degree".split())
_LEANING = frozenset("preposition conjunction particle limit frequency comparative compare polite".split())
_OBJECT_PRONOUNS = frozenset("it them him her this that".split())
_LONGEST_ITEM = 10
_LEAST = 3


def clauses(sentence: Passage) -> list[Passage]:
    result: list[Passage] = []
    start = sentence.start
    head: Passage | None = None
    for (left_end, right_start), (following, _) in pairwise([*_joints(sentence), (sentence.end, sentence.end)]):
        # Only the start of a long clause is weighed again at each joint, which keeps the time linear.
        head = sentence.between(start, left_end) if head is None or len(head.words) < _LONGEST_HEAD else head
        if _stand_apart(
            sentence, head, sentence.between(right_start, following), sentence.source[left_end:right_start]
        ):
            result.append(sentence.between(start, left_end))
            start, head = right_start, None
    return [*result, sentence.between(start, sentence.end)]


def only_qualifies(found: Sequence[Word]) -> bool:
    """The likes of "it is due Friday" and "must be done by then", which date the clause before."""
    return all(word.tag in _FILLERS or word.text in _ASIDES for word in found)


def is_wish(passage: Passage) -> bool:
    opening = [word.text for word in passage.content[:5]]
    likes = {"love", "like"}.intersection(opening) and "would" not in opening
    is_errand = any("errand" in word.entry.classes for word in passage.content[:5]) and "would" not in opening
    is_task = passage.is_dated or is_errand or passage.scores.commitment > 0.9
    return not _WISHES.isdisjoint(opening) and not likes and not is_task


def is_step(passage: Passage, *, after_then: bool = False) -> bool:
    """Whether it opens with a verb and its object. A verb that is also a noun needs more proof: "and water filters"."""
    found = _past_lead_in(passage)
    if not found or is_wish(passage):
        return False
    first = found[0]
    if _has_lead_in(passage) or after_then:
        return first.entry.is_verb or first.text in ("把", "给")
    if is_han(first.text[0]):
        opens = first.text in ("把", "给", "跟", "帮", "向", "給") and any(word.tag == "verb" for word in found[1:])
        return opens or (first.tag == "verb" and sum(len(word.text) for word in found) > 1)
    if first.tag not in TASK_VERBS or first.entry.ending or len(found) < 2:
        return False
    if first.tag == "verb" or ("errand" in first.entry.classes and first.text not in _OFTEN_NOUNS):
        return True
    second = found[1]
    takes_thing = second.tag in ("paper", "chore", "pet", "party", "place") and "food" not in first.entry.classes
    return takes_thing or second.tag in _OBJECT_OPENERS or passage.source[second.start].isupper()


def _joints(sentence: Passage) -> list[tuple[int, int]]:
    """Each run of joining words, as the positions where it starts and ends."""
    joints: list[tuple[int, int]] = []
    found, previous = sentence.words, -2
    for index in outside_quotes(found):
        word = found[index]
        if word.text not in _JOINERS or not 0 < index < len(found) - 1:
            continue
        if previous == index - 1:
            joints[-1], previous = (joints[-1][0], word.end), index
        elif _joins(word, found[index - 1], found[index + 1]):
            joints.append((word.start, word.end))
            previous = index
    return joints


def _joins(word: Word, before: Word, after: Word) -> bool:
    if word.text in ("+", "-"):
        return before.end < word.start and word.end < after.start
    return word.text not in _ADVERBS or before.tag not in ("subject", "not", "modal", "be")


def _stand_apart(sentence: Passage, left: Passage, right: Passage, joiner: str) -> bool:
    if not left.content or not right.content or left.content[0].text in _EMBEDDING:
        return False
    if len(left.words) < 8 and not titles.past_fillers(left.text):
        return False
    after_then = "then" in joiner.lower() or "后" in joiner
    step = is_step(right, after_then=after_then)
    speaks = right.content[0].text in _SPEAKERS
    if left.content[0].entry.base in ("finish", "complete") and is_report(left):
        return is_report(right) or right.content[0].entry.ending == "ed" or _has_lead_in(right)
    if after_then and _is_bare_errand(right) and own_view(left).type == RecordType.COMMITMENT:
        return True
    if not (step or speaks or (left.is_dated and right.is_dated)):
        return False
    first, second = own_view(left), own_view(right)
    if second.type != RecordType.COMMITMENT and not (
        step and first.type == RecordType.COMMITMENT and right.scores.commitment > 0.15
    ):
        is_lasting = second.type in (RecordType.MEMORY, RecordType.DECISION) and second.chance > 0.9
        return speaks and is_lasting and first.type == RecordType.COMMITMENT and len(left.content) > 1
    if is_wish(left) and len(left.content) > 2 and (joiner.strip().lower() != "and" or right.is_dated):
        return True
    if first.type == RecordType.COMMITMENT:
        return _are_two_tasks(sentence, left, right)
    stands_alone = not any(word.text in _BACK_REFERENCES for word in _past_lead_in(right)[:3])
    is_asked_for = _has_lead_in(right) or right.is_dated
    return is_asked_for and stands_alone and min(first.chance, second.chance) > _SURE and len(left.content) > 2


def _are_two_tasks(sentence: Passage, left: Passage, right: Passage) -> bool:
    before, after = _past_lead_in(left), _past_lead_in(right)
    if not before or only_qualifies(after) or (_is_lone_verb(before) and not left.is_dated):
        return False
    if left.is_dated and right.is_dated:
        return True
    whole = own_view(sentence)
    if whole.type in (RecordType.DECISION, RecordType.MEMORY) and whole.chance > _SURE:
        return False
    if any(word.text in _BACK_REFERENCES for word in (*after[1:2], after[-1])):
        return False
    is_set_apart = right.is_dated and sentence.source[left.end : right.start].strip()[:1] in ",，"
    return is_set_apart or _has_lead_in(right) or not _is_one_errand(sentence.source, before, after)


def _is_one_errand(source: str, before: Sequence[Word], after: Sequence[Word]) -> bool:
    """ "Go to town and buy nails", "call the bank and ask about the fee", "ask Tom to print it and bring a pen"."""
    asks_another = before[0].text in ("ask", "tell", "get", "remind") and any(word.text == "to" for word in before)
    goes_there = (
        before[0].text in _ON_THE_WAY
        and after[0].text != before[0].text
        and not any(word.tag == "verb" for word in before[1:])
    )
    names_someone = any(w.tag in ("kin", "service", "party", "role") or source[w.start].isupper() for w in after[1:3])
    follows_on = after[0].text in _FOLLOW_ONS and not names_someone
    return asks_another or goes_there or follows_on or any(word.text in _EMBEDDING for word in before)


def _is_bare_errand(passage: Passage) -> bool:
    return len(passage.content) <= 2 and passage.content[-1].tag in ("chore", "service", "gathering")


def _is_lone_verb(found: Sequence[Word]) -> bool:
    return (
        len(found) == 1
        and found[0].entry.is_verb
        and not {"service", "chore", "gathering"} & set(found[0].entry.classes)
    )


def _has_lead_in(passage: Passage) -> bool:
    skipped = passage.content[: len(passage.content) - len(_past_lead_in(passage))]
    return bool(skipped) and skipped[0].text != "to" and _WISHES.isdisjoint(word.text for word in skipped)


def _past_lead_in(passage: Passage) -> Sequence[Word]:
    found = passage.content
    if not found:
        return found
    start = found[0].start
    lead = titles.lead_in(passage.source[start : min(passage.end, start + 120)])
    rest = [word for word in found[:_LONGEST_HEAD] if word.start >= start + lead.end]
    rest += found[_LONGEST_HEAD:]
    return rest[1:] if len(rest) > 1 and rest[0].text == "to" else rest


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
    refers_back = any(word.text in _OBJECT_PRONOUNS for word in (*said[1:2], said[-1]))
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
