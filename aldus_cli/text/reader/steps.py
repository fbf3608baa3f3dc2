"""The steps or items that a statement lists, and the work that it says must come first."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader.layout import outside_quotes
from aldus_cli.text.reader.matching import terms_of
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.titles import lead_in
from aldus_cli.text.words import Word, is_han, words

_LONGEST, _LONGEST_NAME = 600, 12
_COLON = r"\s*(?:(?<!\d)[:：]|[:：](?!\d)|\+=| [-–—] |—+)\s*"
_STEPS = (
    r"(?i)\b(?:the )?(?:steps?|sub-?tasks?|checklist|breakdown)\b(?: (?:for|of|to)\b)?|的?(?:步骤|子任务"
    r"|分[几两三四五][步块]|拆[成分解]为?)"
)
_SHOPPING = (
    r"(?i)(?:(?:the|my|weekly|food) )?(?:groceries|(?:grocery|shopping|packing)(?: list)?|supermarket)"
    r"|(?:购物|采购|买菜|超市|行李)(?:清单|单)|买菜"
)
_PUTTING = r"(?:(?:also|please|pls|and|can you) )*(?:add|put|pop|stick|chuck|throw|include|append|tack|bung|get|need)"
_NEEDS = (
    r"(?:(?:still|also|will) )*(?:needs?|entails|involves|includes|requires|means|takes|is missing|consists of"
    r"|breaks down into|(?:should|must) (?:have|include))(?: to)?"
)
# Each parts the items from the words for the whole.
_FRAMES = (
    rf"(?P<whole>.+?){_COLON}(?P<items>.+)",
    rf"{_PUTTING} (?P<items>.+) (?:to|onto|into|on|in|under|for) (?P<whole>.+)",
    rf"{_PUTTING} (?:to|on) (?P<whole>.+?), (?P<items>.+)",
    r"(?:for|as part of|in|on|under|re|before) (?P<whole>.+?)(?:, | (?=(?:i|we|first|also|still|need)\b))(?P<items>.+)",
    rf"(?P<whole>.+?) {_NEEDS} (?P<items>.+)",
    r"(?P<items>.+) (?:to|onto|on|for|→|->|as part of|is part of|goes on|under) (?P<whole>.+)",
    r"(?:把|再)?(?P<items>.+?)也?(?:[记加添放写列补]+[到进入在])(?P<whole>.+)",
    r"(?P<whole>.+?)(?:再|还|也|须|需要?|要|得|记得|顺便)*(?:[加添]上?|补充?|[捎带写记]上|再[写买带]|还[差缺要得需]要?"
    r"|包括|分为|分成)"
    r"(?:一?[个项样条步点些下](?![\d一]))?(?P<items>.+)",
    r"(?P<whole>.+?)(?:的时候|[，,])(?P<items>.+)",
    r"(?P<items>.+?)(?:[:：]| [-–—] |, )\s*(?P<whole>.+)",
)
_LEFT_OVER = (
    r"(?i)(?:(?:(?:i|we) )?(?:still|also|first|then|and|add|need(?: to)?) |\+ ?|拆?[成分为]+[两三四五几]步|(?:一个"
    r"|[一二三])是|首?先|然后|再|最后|还有|还要)*"
)
_JOINERS = frozenset("and n + then plus 和 跟 以及 还有 然后 及".split())

_ONCE = r"(?:only )?(?:once|when|after|as soon as)"
_CONDITIONS = (
    rf"(?i){_ONCE} (?P<first>[^,]+?),(?: then)? (?P<work>.+)",
    r"(?i)(?:i |we )?(?:can['’]?t|cannot) (?P<work>.+?) (?:until|till?|before) (?P<first>[^,]+)(?:,.*)?",
    r"(?i)(?!only )(?P<work>.+?),? (?:but )?(?:(?:only )?(?:once|when|after|as soon as)|not (?:until|till|before)) "
    r"(?P<first>.+)",
    r"(?i)(?P<work>.+?)[,( ]+(?:it |which |that )?(?:is )?(?:depends on|blocked (?:by|on)|has to wait for) "
    r"(?P<first>[^)]+)\)?",
    r"等?(?P<first>[^，,]{2,}?)(?:(?:[以之]后|(?<![然最午])后(?![天端台续面]))[，, ]?(?:再|就|才能?|才可以)?|[，, ]?"
    r"(?:再|才能|才可以|才好)|了[，, ]?[就才])(?P<work>.+)",
    r"等(?P<first>[^，,]{2,})[，, ](?P<work>.+)",
)
_HOLDS_UP = (
    r"(?i)[,;(—–-]? ?(?:(?:it|this|that|which|and)(?: is|['’]s)? )?\b(?:blocks|blocking|holding up) "
    r"(?P<held>[^,;.)]+)\)?|[，,](?:这个?)?(?:卡着|卡住了?|阻塞了?)(?P<stuck>[^，,。]+)"
)
_REMARKING = frozenset("was judgement mood swear question".split())
_PASSING = frozenset("be am are can home back there in up time chance go arrive wake".split())
_OVER = frozenset("done in back over out up here through ready finished complete live".split())


class Listing(NamedTuple):
    whole: Passage
    items: list[Passage]
    is_headed: bool  # it says that it is one, as against only giving each item a length


def _group(passage: Passage, found: re.Match[str], name: str, offset: int = 0) -> Passage:
    return passage.between(*(passage.start + offset + at for at in found.span(name)))


def shared_with(phrase: str, title: str) -> float:
    """How much of a title the phrase holds, by weight."""
    said, own = terms_of(phrase, words(phrase)), terms_of(title, words(title[:200]))
    return sum(one.weight for name, one in own.items() if any(other[:4] == name[:4] for other in said))


def steps_of(passage: Passage, title: str) -> list[Passage]:
    """What a statement adds to the work with this title. Of its frames, the one whose whole is most like it counts."""
    start = lead_in(passage.text[:120]).fillers_end
    text = passage.text[start : start + _LONGEST].rstrip(" .。!！")
    if len(passage.text) > _LONGEST:
        listing = re.search(_COLON, text)
        return items_of(passage.between(passage.start + start + (listing.end() if listing else 0), passage.end))
    framed = [found for frame in _FRAMES if (found := re.fullmatch(frame, text, re.IGNORECASE | re.DOTALL))]
    scored = [(shared_with(one["whole"], title), one) for one in framed if without_steps(one["items"])]
    best = max((score for score, _ in scored), default=0.0)
    found = next((one for score, one in scored if score >= best * 0.6), None)
    # The whole may also just be named first: "groceries eggs and rice".
    last = None
    for at, word in enumerate(passage.words[:-1][:_LONGEST_NAME]):
        if shared_with(word.text, title) and at <= (3 if last is None else last + 2):
            last = at
    if found and (best or not shared_with(text, title)):
        whole = _group(passage, found, "whole", start)
        unnamed = [] if last is None else [word for word in whole.words if word.start >= passage.words[last].end]
        if not (len(unnamed) > 1 and unnamed[0].tag == "verb" and found.start("whole") < found.start("items")):
            return items_of(_group(passage, found, "items", start))
    return items_of(passage if last is None else passage.between(passage.words[last].end, passage.end))


def is_list_heading(text: str) -> bool:
    """ "Launch steps", "steps for the launch" and "groceries", but not "next steps" or "10,000 steps"."""
    text = text.strip("#:： ")[:200]
    if not (found := re.search(_STEPS, text)):
        return bool(re.fullmatch(_SHOPPING, text))
    if re.search(r"(?i)(?:\b(?:next|first|baby|daily|my|\d[\d,]*k?) |下一个?|后续)$", text[: found.start()]):
        return False
    return found.end() == len(text) or not (found.start() or found[0].lower().endswith(("s", "list")))


def without_steps(heading: str) -> str:
    """ "Steps for the launch" and "launch steps" are both the launch."""
    return " ".join(re.sub(_STEPS, "", heading).split()).strip("#:：,，.。 ")


def listing(passage: Passage) -> Listing | None:
    """New work with its steps or items after a colon."""
    colon = next((one for one in re.finditer(_COLON, passage.text[:200]) if one[0].strip() in ":："), None)
    if not colon:
        return None
    whole = passage.between(passage.start, passage.start + colon.start())
    items = items_of(passage.between(passage.start + colon.end(), passage.end))
    are_sized = all(any(time.minutes and not time.start for time in item.times) for item in items)
    named = "".join(passage.source[word.start : word.end] + " " * word.text.isascii() for word in whole.content)
    is_told = any(word.tag in _REMARKING for item in items for word in item.content)
    is_headed = is_list_heading(named) and not is_told and not _is_report(items)
    return Listing(whole, items, is_headed) if len(items) > 1 and whole.content and (are_sized or is_headed) else None


def _is_report(items: Sequence[Passage]) -> bool:
    """ "Groceries: spent 80, forgot the milk"."""
    return any(
        item.content[0].entry.ending == "ed"
        and item.content[1:2]
        and item.content[1].tag in ("determiner", "possessive", "number")
        for item in items
    )


def items_of(passage: Passage) -> list[Passage]:
    found, edges, depth = passage.words, [passage.start], 0
    for at in outside_quotes(found):
        word = found[at]
        depth += (word.text == "(") - (word.text == ")")
        if depth <= 0 and 0 < at < len(found) - 1:
            so_far = passage.between(edges[-1], word.start)
            if _parts(passage.source, so_far.content, word, found[at - 1], found[at + 1 : at + 4]):
                edges += [word.start, word.end]
            elif passage.source.startswith("一个是", word.start) or (
                word.start > found[at - 1].end and is_han(word.text) and is_han(found[at - 1].text)
            ):
                edges += [word.start, word.start]
    edges.append(passage.end)
    items: list[Passage] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        piece = passage.between(start, end)
        skipped = re.match(_LEFT_OVER, piece.text[:80])
        piece = passage.between(piece.start + (skipped.end() if skipped else 0), piece.end)
        if _says_something(piece, is_first=not items):
            items.append(piece)
        elif items and piece.times:
            items[-1] = passage.between(items[-1].start, piece.end)
    return items


def _says_something(item: Passage, *, is_first: bool) -> bool:
    """Not "please", a word for "steps", or the "so find one" that only urges the item before."""
    said = [word.text for word in item.content if word.tag not in ("polite", "interjection", "hedge")]
    urges = not is_first and len(said) <= 3 and said[-1:] in (["that"], ["one"])
    return bool(said) and not urges and not re.fullmatch(_STEPS, item.text)


def _parts(source: str, left: Sequence[Word], word: Word, before: Word, after: Sequence[Word]) -> bool:
    if word.text in (",", ";"):
        return not (before.text[-1].isdigit() and after[0].text[0].isdigit() and after[0].start == word.end)
    if word.text not in _JOINERS or not left:
        return False
    if is_han(word.text):
        return word.text not in ("和", "跟", "及") or not any(
            one.tag == "verb" and len(one.text) > 1 for one in left[:1]
        )
    # "Print and sign the form" and "email Ana and Bo" are one step each.
    skipped = re.match(_LEFT_OVER, source[left[0].start : word.start][:80])
    left = [one for one in left if skipped and one.start >= left[0].start + skipped.end()] or left
    is_order = (
        left[0].tag in TASK_VERBS
        and not left[0].entry.ending
        and (left[0].tag == "verb" or len(left) > 2 or (len(left) > 1 and source[left[1].start].isupper()))
    )
    return not is_order or word.text == "then" or (len(left) > 1 and after[0].entry.is_verb and len(after) > 1)


class Condition(NamedTuple):
    first: Passage
    work: Passage


def conditions(passage: Passage) -> list[Condition]:
    """Each way to take it as "once this is done, do that". Whether "this" is open work is the caller's to find."""
    start = lead_in(passage.text[:120]).fillers_end
    text = passage.text[start:]
    if len(text) > _LONGEST:
        return []
    matches = (re.fullmatch(one, text, re.DOTALL) for one in _CONDITIONS)
    found = [Condition(*(_group(passage, one, name, start) for name in ("first", "work"))) for one in matches if one]
    if opening := re.match(rf"(?i){_ONCE} ", text):
        rest = passage.between(passage.start + start + opening.end(), passage.end)
        if (at := _second_clause(rest.words)) is not None:
            found.append(Condition(rest.between(rest.start, at), rest.between(at, rest.end)))
    return [one for one in found if one.first.content and one.work.content and not _is_a_moment(one.first)]


def _second_clause(said: Sequence[Word]) -> int | None:
    """Where the order starts in "the sandstone turns up lay the path"."""
    for at, word in enumerate(said[1:-1], 1):
        before = said[at - 1]
        is_stated = at > 1 and said[at - 2].tag == "be" and word.entry.is_verb
        is_over = (
            before.text in _OVER
            or is_stated
            or (at > 1 and before.entry.ending in ("s", "ed") and before.entry.is_verb)
        )
        goes_on = word.text in _OVER or word.entry.ending or word.is_preposition
        if word.text in ("i", "we", "then") or (is_over and not goes_on and word.tag not in ("be", "determiner")):
            return word.start
    return next((word.start for word in said[2:-1] if word.tag == "verb" and not word.entry.ending), None)


def _is_a_moment(first: Passage) -> bool:
    """ "When I get home" and "after work" name no work."""
    said = [word.entry.base for word in first.content[:4]]
    if said[0] in ("i", "we", "you"):
        return not _PASSING.isdisjoint(said[1:3])
    return len(said) == 1 and said[0] in (
        "work",
        "school",
        "lunch",
        "dinner",
        "breakfast",
        "class",
        "that",
        "it",
        "下班",
    )


def held_up(passage: Passage) -> tuple[tuple[int, int], str] | None:
    """Where it says "blocks the release", and the words for what it blocks."""
    found = re.search(_HOLDS_UP, passage.text[:_LONGEST])
    if not found or not found.start():
        return None
    return (passage.start + found.start(), passage.start + found.end()), found["held"] or found["stuck"]
