"""Where a sentence says two things: "do this and do that", but not "salt and pepper"."""

from collections.abc import Sequence
from itertools import pairwise

from aldus_cli.model.records import RecordType
from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader import wording
from aldus_cli.text.reader.judging import is_report, own_view
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.sentences import outside_quotes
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
    if len(left.words) < 8 and not wording.past_fillers(left.text):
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
    lead = wording.lead_in(passage.source[start : min(passage.end, start + 120)])
    rest = [word for word in found[:_LONGEST_HEAD] if word.start >= start + lead.end]
    rest += found[_LONGEST_HEAD:]
    return rest[1:] if len(rest) > 1 and rest[0].text == "to" else rest
