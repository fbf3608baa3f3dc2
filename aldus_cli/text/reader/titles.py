"""The words that a record keeps: as typed, less lead-ins, marks and, for a commitment, the times it was given."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.reader.padding import without_head, without_tail
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.words import has_han

_LIST = r"(?:my|the|our) (?:\w+ )?(?:to[- ]?do list|to[- ]?dos?|list|tasks|reminders|calendar|agenda)"
_ASKING = r"(?:(?:can|could|would|will) (?:you|u) |please |pls |plz |kindly )*"
# "Remind", also as it is mistyped, and what people say in its place.
REMIND = r"(?:re?m[imn]{0,3}n?d|reind)"  # also as it is mistyped
NUDGE = r"(?:reminder|alarm|alert|nudge|ping|shout|poke|prod|buzz|heads[- ]up)"
NUDGE_ME = (
    rf"(?:(?:{REMIND}|ping|nudge|poke|prod|prompt|buzz|bug|nag|warn|alert|notify|(?:yell|shout) at) (?:me|us)"
    rf"|(?:give|send) (?:me|us) an? {NUDGE}|jog my memory)"
)
_REMINDER = r"(?:(?:new|quick|little|recurring|repeating|daily|weekly|monthly|yearly|annual) )?reminder"
_ABOUT = r"(?: (?:that i (?:need|have) to|to|for|about|abt|re|that|of))?"
# Lead-ins that say in so many words that a task follows.
_EXPLICIT = (
    rf"{_ASKING}(?:(?:{NUDGE_ME}|(?:tell|remember) me(?= to))(?: again| please)?,?{_ABOUT}|{REMIND} (?:to|about)"
    rf"|(?:set|create|make|add|i(?:['’]d| would) like|i want)(?: up)?(?: an?)? {_REMINDER}(?: for me)?,?{_ABOUT}"
    rf"|i (?:\w+ ){{1,4}}to be reminded{_ABOUT}|(?:(?:i )?need )?(?:a )?{_REMINDER}(?: (?:to|for|about)|:)"
    r"|note to self[:,]?|(?-i:TODO)|(?:(?:i )?(?:must|need to) )?"
    r"(?:(?:i )?(?:do not|don['’]?t|must not|mustn['’]?t)(?: let me)? (?:forget|neglect)(?: (?:to|about))?|remember to)"
    rf"|(?:add|put) (?:to|on) {_LIST}:?|(?:(?:add|create)(?: an?)?(?: new)?|new|an?) (?:task|to-?do|step)(?: to|:))"
)
_PROMISE = r"(?i)(?:i )?(?:promised|told) ((?:\w+ ){0,1}\w+?) (?:that )?i(?:['’]?d|['’]?ll| would| will) (?!be\b)"
_SOFT = (
    r"(?:(?:i|we)(?:['’](?:ll|ve|d))? )?(?:(?:really|still|also|just|will|urgently|definitely|probably|prob) ){0,3}"
    r"(?:need to|needa|have to|hafta|have got to|got to|gotta|must|should|ought to|better|(?:make|be) sure (?:to|i|we))"
    r"(?: (?:also|prob(?:ably|s|ly)?|really|definitely))*"
    r"|(?:i )?(?:(?:totally|completely|nearly|almost) )?(?:forgot|keep forgetting|keep meaning) to"
    r"|(?:i['’]ve )?been meaning to|(?:it['’]?s )?time to"
    r"|(?:i )?(?:promised to|said i(?:['’]d| would))|i['’]?m to|me to|i shall|kindly"
    r"|i['’]ll|i will|i want to|i(?:['’]d| would) like to"
    r"|please|pls|plz|(?:can|could) you(?: please)?|(?:(?:i|we)(?:['’]ve)? )(?:have got|have|got)(?= an? )"
)
_ENGLISH = rf"(?i)(?:(?P<explicit>{_EXPLICIT})|{_SOFT})(?:[ ,]+|$)"
_CHINESE = (
    r"(?:(?:另外|还有|顺便|然后|对了|同时|接着|抽空|有空的?(?:时候|话)?再?)[，,]?)?(?:请|麻烦)?你?(?:帮我|给我)?"
    r"(?P<explicit>(?:记得|記得)?提醒我?(?:一下)?[要去]?(?![他她你]|大家)(?<=[我下要去])|[叫喊]我(?:一[下声])?去?"
    r"|(?:设置?|定|创建|添加|新建|加)一?[个条]?(?:提醒|待办|任务)[，,：:]?|(?<=帮我)记一?[下个笔][，,：]?|记一下[，,：]"
    r"|(?:千万|一定)?(?:别|不要|別)忘[了记記]了?要?|(?:一定)?要?[记記]得要?)?"
    r"(?:我们?(?:还|也)?(?:需要|得|要|必须)|(?:还|也)(?:需要|得|要)|需要|得(?=[去把给])|要(?=[去把给交买])"
    r"|再(?=[去把给]))?"
)
_EDGES = " \t\r\n,;:，；：、。"
_FILLERS = frozenset(
    """and also then plus oh ooh ohh ok okay hey so but ugh ughh argh agh gah oops whoops actually ah aah hmm hm hmmm um
    umm uh erm lol fyi btw yikes yeah yep yo omg damn dammit crap shit fuck ffs sigh anyway alright oof eek jeez
    welp""".split()
)
# These open a title too: "right tyre", "well pump".
_FILLERS_BEFORE_A_STOP = frozenset("right well god man wait yes no now lastly finally ps urgent fine great".split())
_FILLING_PHRASES = (
    *("after that", "by the way", "before i forget", "while i remember", "one more thing", "another thing"),
    *("oh right", "oh no", "oh wait", "ah right", "ah yes", "oh yes", "oh god", "oh man", "that reminds me"),
)
# These are asides only before a stop: "new plan for the garden" is a title.
_ASIDES = (
    *("change of plans", "change of plan", "new plan", "changed my mind", "on second thoughts", "on second thought"),
    *("scratch that", "never mind", "heads up", "heads-up", "quick one", "last thing", "first things first"),
    *("brain dump", "braindump", "things to do", "stuff to do", "to do list", "errands", "chores", "loose ends"),
)
_STOPS = ",.!:…-–—"
_MOST_FILLERS = 5


class LeadIn(NamedTuple):
    end: int
    explicit: bool = False  # it says in so many words that a task follows: "remind me to"
    fillers_end: int = 0


def lead_in(text: str) -> LeadIn:
    """What comes before the work itself, if anything does."""
    start = len(text) - len(rest := past_fillers(text))
    found = re.match(_CHINESE if has_han(rest[:1]) else _ENGLISH, rest)
    return LeadIn(start + found.end(), bool(found["explicit"]), start) if found else LeadIn(start, False, start)


def past_fillers(text: str) -> str:
    """Without the likes of "ugh," and "oh and"."""
    for _ in range(_MOST_FILLERS):
        opening = text[:24].lower()
        aside = next((phrase for phrase in _ASIDES if opening.startswith(phrase)), "")
        if aside and re.match(r"\s*(?:[,.!:…–—]|- |$)", opening[len(aside) :]):
            text = text[len(aside) :].lstrip(f" {_STOPS}")
            continue
        word = opening[: next((at for at, letter in enumerate(opening) if not letter.isalpha()), len(opening))]
        filler = next((phrase for phrase in _FILLING_PHRASES if opening.startswith(phrase)), word)
        rest = text[len(filler) :].lstrip(f" {_STOPS}")
        gap = text[len(filler) : len(text) - len(rest)]
        is_filler = filler in _FILLERS or " " in filler or (filler in _FILLERS_BEFORE_A_STOP and gap.strip())
        if not is_filler or (rest and " " not in gap and not gap.startswith((",", "..", "…"))):
            break
        text = rest
    return text


def plain(passage: Passage) -> str:
    """For a thought, a decision or a memory, which keep their times."""
    spans = [(mark.start, mark.end) for mark in passage.marks if not (mark.in_sentence or mark.is_attribute)]
    return (_without(passage, spans) if spans else "") or passage.text


def bare(passage: Passage, times: Iterable[TimeMention] | None = None) -> str:
    """Without the marks, and without the given times or else all that could date it."""
    spans = [(mark.start, mark.end) for mark in passage.marks if not mark.in_sentence]
    times = (t for t in passage.times if t.role not in (Role.SUBJECT, Role.IMPOSSIBLE)) if times is None else times
    return _without(passage, [*spans, *(time.span for time in times)])


def title(passage: Passage, cut: Iterable[tuple[int, int]]) -> str:
    """`cut` is where the words are that the record's fields now hold."""
    cut = list(cut)
    text = _without(passage, [*((mark.start, mark.end) for mark in passage.marks if not mark.in_sentence), *cut])
    # "An hour tomorrow to tidy the shed"
    rest = text.removeprefix("to ") if any(start == passage.start for start, _ in cut) else text
    for _ in range(_MOST_FILLERS):
        before, rest = rest, _past_lead_in(without_tail(rest, is_cut=bool(cut)))
        if rest == before or not rest:
            rest = before
            break
    if rest[:4].lower() in ("add ", "put ") and (
        listed := re.fullmatch(rf"(?is)(?:add|put) (.{{1,300}}) (?:to|on|onto|in) {_LIST}\W*", rest[:400])
    ):
        rest = listed[1] if len(rest) < 400 and not re.search("(?i)shopping|grocery|guest|mailing|wish", rest) else rest
    return _trimmed(rest if passage.text.endswith("..") else rest.rstrip(". ")) or text or passage.text


def _past_lead_in(text: str) -> str:
    text = without_head(text)
    if promise := re.match(_PROMISE, text[:80]):
        return f"{text[promise.end() :].rstrip('. ')} (for {promise[1]})"
    found = lead_in(text)
    rest = text[found.end :]
    # "I should not" and "should I" are no lead-ins.
    if re.match(r"(?i)(?:not|never|i|we)\b|have\b.{0,12}ed\b", rest) and not found.explicit:
        rest = text[found.fillers_end :]
    return _trimmed(rest.rstrip("?？") if rest != text else rest)


def _without(passage: Passage, spans: Iterable[tuple[int, int]]) -> str:
    pieces: list[str] = []
    position = passage.start
    for start, end in (*sorted(spans), (passage.end, passage.end)):
        piece = passage.source[position : max(start, position)]
        position = max(end, position)
        if pieces:
            pieces[-1], piece = _mended(pieces[-1], piece)
        if piece or not pieces:
            pieces.append(piece)
    return _trimmed("".join(pieces))


def _mended(before: str, after: str) -> tuple[str, str]:
    """The two sides of a cut, without the spaces, brackets and commas that only held what was cut."""
    left, right = before.rstrip(" \t"), after.lstrip(" \t")
    if left[-1:] + right[:1] in ("()", "[]", "（）"):
        left, right = left[:-1].rstrip(" \t"), right[1:].lstrip(" \t")
    if not right or right[0] in ".,;!?)。，；！？）":
        tail = re.sub(r"(?i)(?:[,，;:@~(（–—-]|\b(?:is|are|it['’]?s|that['’]?s|and)|\s)+$", "", left[-24:])
        return left[:-24] + tail, right
    spaced = left and left[-1] not in "(（" and (left != before or right != after)
    return left, f" {right}" if spaced and not (has_han(left[-1]) and has_han(right[0])) else right


def _trimmed(text: str) -> str:
    text = text.strip(_EDGES)
    return text[2:].lstrip(_EDGES) if text.startswith(("- ", "– ", "— ", ". ")) else text
