"""What the model sees of a stretch of text: its words, their classes and its shape, each as a named cue.

Changing a cue means training again: see docs/architecture.md.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.lexicon import PEOPLE, TASK_VERBS, Entry
from aldus_cli.text.words import Word, is_han

# A sentence shows its type early, and a limit keeps the time per sentence flat.
_MAX_WORDS = 60
_OWN_TAG = {"subject", "be", "have", "do", "modal", "not", "possessive", "conjunction", "limit", "object"}
_FINITE = {"be", "was", "have", "do", "modal"}
_BREAKS = {",", ";", ":", "-", ".", "!", "?", "(", "but", "so", "because"}
_SMALL = _OWN_TAG | {"was", "preposition", "question", "aspect", "frequency", "hedge", "polite"}
_MARKERS = frozenset("了 过 把 给 到 完 好 还 再 等 让 说 会 要 吗 呢 吧 啦 没 不".split())
_BACK = frozenset("it them him her that this one 它 他 她".split())
_EMBEDS = frozenset("to whether if that about 让 叫 如果".split())
_WEEKDAYS = frozenset("mon tue wed thu fri sat sun".split())
_FILLERS = {
    "ok",
    "okay",
    "so",
    "also",
    "and",
    "oh",
    "well",
    "hey",
    "please",
    "pls",
    "just",
    "then",
    "now",
    "right",
    '"',
}


def with_times(words: Sequence[Word], times: Sequence[TimeMention]) -> list[Word]:
    """Each time expression as one word that names its kind, since which Friday it is says nothing of the type."""
    result: list[Word] = []
    pending = iter(times)
    time = next(pending, None)
    for word in words:
        while time and time.span[1] <= word.start:
            time = next(pending, None)
        if time is None or word.end <= time.span[0]:
            result.append(word)
        elif not result or (result[-1].start, result[-1].end) != time.span or result[-1].tag != "time":
            name = f"<{_kind(time)}>"
            result.append(Word(name, *time.span, Entry(name, ("time",))))
    return result


def of_words(source: str, words: Sequence[Word]) -> set[str]:
    """`words` come from `with_times`."""
    words = [word for word in _unquoted(words[:_MAX_WORDS]) if word.text != "."]
    if not words:
        return set()
    names = ["^", *(_name(word) for word in words), "$"]
    tags = ["^", *(_tag(word) for word in words), "$"]
    found = {f"w {name}" for name in names[1:-1]}
    found.update(f"b {a} {b}" for a, b in pairwise(names))
    found.update(f"t {a} {b}" for a, b in pairwise(tags))
    found.update(f"t {a} {b} {c}" for a, b, c in zip(tags, tags[1:], tags[2:], strict=False))
    found.update(f"c {name}{word.entry.ending}" for word in words for name in word.entry.classes)
    found.update(f"l {word.entry.base}" for word in words if word.entry.classes and word.entry.is_verb)
    found.update(_openings(words))
    found.update(_shape(words))
    found.update(_characters(words))
    found.update(_frame(source, words))
    found.update(cue for word in words if word.tag == "time" for cue in _of_time(source, word))
    return found


def of_edges(before: Sequence[Word], joint: str, words: Sequence[Word], after: Sequence[Word], end: str) -> set[str]:
    """How a stretch meets the pieces on either side of it, across `joint` and `end`."""
    found: set[str] = set()
    if before:
        own, other = _sketch(words), _sketch(before)
        found |= {"cut", f"cut {joint}", f"cut {joint} {own[0]}", f"cut {joint} {words[0].text}"}
        found |= {f"cut {joint} {own[1]}", f"cut {other[1]} {own[1]}", f"cut {other[0]} {joint} {own[0]}"}
        found |= {f"cut {_tag(before[-1])} {joint} {_tag(words[0])}", f"cut {other[2]} {joint} {own[2]}"}
        found |= {f"cut after {_name(before[0])}", f"cut after {other[2]}", f"cut after last {_name(before[-1])}"}
        found |= {f"cut {cue}" for cue in _parallels(before, joint, words)}
        found |= {f"cut with {word.text}" for word in words[:8] if word.tag in _SMALL or word.text in _BACK}
    if after:
        own, other = _sketch(words), _sketch(after)
        found |= {f"stop {end}", f"stop {own[1]}", f"stop {own[2]}", f"stop {end} {other[0]}", f"stop to {other[2]}"}
        found |= {f"stop to last {_name(after[-1])}", f"stop to {_name(after[0])}"}
    return found


def of_series(pieces: Sequence[Sequence[Word]]) -> list[list[str]]:
    """For the joint before each piece of a sentence. A list of errands looks unlike one errand with several objects."""
    roles = [_role(piece) for piece in pieces]
    orders = sum(role in ("order", "errand") for role in roles[1:])
    has_clause = "clause" in roles
    is_dated = any(word.tag == "time" for piece in pieces[:-1] for word in piece[:12])
    sorts = len({piece[-1].tag for piece in pieces} & {"service", "chore", "gathering", "paper", "goods", "food"})
    size = f"series {min(len(pieces), 4)} {has_clause}"
    return [
        [
            f"{size} {role} {fact}"
            for fact in (f"orders {min(orders, 2)}", f"dated {is_dated}", f"sorts {sorts}", f"from {roles[0]}")
        ]
        for role in roles
    ]


def of_joint(before: Sequence[Word], joint: str, after: Sequence[Word]) -> set[str]:
    """For a joint inside a stretch."""
    left, right = _sketch(before), _sketch(after)
    return {
        f"join {joint}",
        f"join {joint} {right[0]}",
        f"join {joint} {right[1]}",
        f"join {left[1]} {right[1]}",
        f"join {left[0]} {joint} {right[0]}",
        f"join {left[2]} {joint} {right[2]}",
        f"join last {_name(before[-1])}",
        *(f"join {cue}" for cue in _parallels(before, joint, after)),
    }


def _parallels(before: Sequence[Word], joint: str, after: Sequence[Word]) -> Iterator[str]:
    """Whether what follows a joint is another order, another object of the same verb, or more about the same thing."""
    left, right = _role(before), _role(after)
    yield from (f"role {right}", f"role {joint} {right}", f"role {left} {right}", f"role {left} {joint} {right}")
    yield f"ends {before[-1].tag} {joint} {after[0].tag}"
    yield f"ends {before[-1].tag} {after[-1].tag} {right}"
    yield f"opens {_name(before[0])} {right}"
    yield f"opens {joint} {_name(after[0])}"
    yield f"back {any(word.text in _BACK for word in after[:8])} {right}"
    timed = [any(word.tag == "time" for word in side[:20]) for side in (before, after)]
    yield f"both {timed[0]} {timed[1]} {right}"
    if any(word.text in _EMBEDS for word in before[1:12]):
        yield f"within {joint} {right}"


def _role(words: Sequence[Word]) -> str:
    said = [word for word in words[:12] if word.tag != "time" and not word.is_punctuation and word.text not in _FILLERS]
    if not said:
        return "none"
    if said[0].tag in TASK_VERBS and not said[0].entry.ending and len(said) > 1:
        is_plain = said[0].tag == "verb" or said[1].tag in ("determiner", "possessive", "particle", *PEOPLE)
        return "order" if is_plain else "errand" if "errand" in said[0].entry.classes else "either"
    if any(word.tag in (*_FINITE, "subject") or word.entry.ending == "ed" or word.text == "了" for word in said):
        return "clause"
    if is_han(said[0].text) and any(word.tag == "verb" for word in said):
        return "deed"
    return "ware" if said[-1].tag in ("food", "goods") else "thing" if len(said) < 5 else "phrase"


def of_mention(words: Sequence[Word], named: Collection[int]) -> set[str]:
    """What is said around the words that name open work, which start at `named`: "forget the IT", "IT is done"."""
    names, tags = ["^"], ["^"]
    for word in words[:_MAX_WORDS]:
        is_named = word.start in named
        if (is_named and names[-1] == "IT") or word.tag in ("determiner", "possessive") or word.text in (".", "的"):
            continue
        names.append("IT" if is_named else _name(word))
        tags.append("IT" + word.entry.ending * word.entry.is_verb if is_named else _tag(word))
    found = {f"it rest {name}" for name in names if name != "IT"}
    for row, kind in (([*names, "$", "$"], "it"), ([*tags, "$", "$"], "it tag")):
        for at in range(1, len(row) - 2):
            if row[at].startswith("IT"):
                found |= {f"{kind} {' '.join(row[first:last])}" for first, last in _around(at)}
    return found


def _around(at: int) -> tuple[tuple[int, int], ...]:
    return (at - 1, at + 1), (at, at + 2), (at - 1, at + 2), (at, at + 3), (max(at - 2, 0), at + 1)


def _sketch(words: Sequence[Word]) -> tuple[str, str, str]:
    """A piece in brief: how it opens; whether it has a time and how long it is; and what sort of clause it is."""
    words = words[:_MAX_WORDS]
    said = [word for word in words if word.tag != "time" and not word.is_punctuation and word.text not in _FILLERS]
    time = next((word.text for word in words if word.tag == "time"), "")
    is_past = any(word.text == "了" or (word.entry.ending == "ed" and word.entry.is_verb) for word in said)
    has_verb = any(word.entry.is_verb for word in said)
    sort = "past" if is_past else "says" if any(word.tag in _FINITE for word in said) else "verb" * has_verb
    dated = "" if not time else "long" if time == "<duration>" else "dated"
    return _tag(said[0]) if said else "none", f"{dated}{min((len(said) + 1) // 2, 3)}", f"{sort}/{dated}"


def _frame(source: str, words: Sequence[Word]) -> Iterator[str]:
    """The small words, names and times in their order, with the topic left out: "NAME will … by <deadline>"."""
    kept: list[str] = []
    for word in words[:24]:
        is_name = not word.entry.classes and source[word.start].isupper() and word.entry.ending != "ed"
        if is_name or word.tag in ("kin", "role", "service", "party"):
            kept.append("NAME")
        elif word.tag in _SMALL or word.tag == "time" or word.text in _MARKERS or word.is_punctuation:
            kept.append(word.text)
        elif word.entry.is_verb:
            kept.append(f"VERB{word.entry.ending}")
    kept = ["^", *kept, "$"]
    yield from (f"f {a} {b}" for a, b in pairwise(kept))
    yield from (f"f {a} {b} {c}" for a, b, c in zip(kept, kept[1:], kept[2:], strict=False))
    times = {word.text for word in words if word.tag == "time"}
    timed, role = " ".join(sorted(times)), _role(words)
    yield from (f"times {timed}", f"role {role}", f"role {role} {timed}")
    if times:
        yield from (f"timed {word.entry.classes[-1]} {timed}" for word in words[:12] if word.tag not in ("", "time"))
        # In Chinese, whoever is named before the time is the one who acts.
        lead = words[: next(at for at, word in enumerate(words) if word.tag == "time")]
        yield f"lead {min(len(lead), 4)} {_role(lead)} {_role(words[len(lead) :])}"
        yield f"lead {any(word.tag == 'subject' for word in lead)} {bool(lead)} {_role(words[len(lead) :])}"
    yield from (f"f {name} … {time}" for name in kept[1:-1] for time in times or ("never",))


def _of_time(source: str, time: Word) -> Iterator[str]:
    said = re.findall(r"[a-z]+|[^\x00-\x7f]|[:-]", source[time.start : time.end].lower())
    yield from (f"time {'weekday' if word[:3] in _WEEKDAYS else word}" for word in said[:8])


def _unquoted(words: Sequence[Word]) -> Sequence[Word]:
    """A title in quotation marks is one thing, whatever it says."""
    marks = [at for at, word in enumerate(words) if word.text in ('"', "《", "》", "「", "」")]
    if len(marks) != 2 or not marks[0]:
        return words
    return [*words[: marks[0]], words[marks[0]]._replace(text="<quote>"), *words[marks[1] + 1 :]]


def _kind(time: TimeMention) -> str:
    if time.repeat:
        return "repeat"
    if time.role != Role.WINDOW:
        return time.role.value
    if isinstance(time.start, datetime) and time.end is None:
        return "clock"
    # "This morning" and "today" tell of what happened as often as of what is planned.
    near = any(word in time.text.lower() for word in ("today", "this", "tonight", "now", "今", "这", "本", "這"))
    return "today" if near else "day"


def _name(word: Word) -> str:
    if word.text.startswith("http"):
        return "<url>"
    return "<number>" if word.text[0].isdigit() and not word.entry.classes else word.text


def _tag(word: Word) -> str:
    if (
        word.tag in _OWN_TAG
        or word.tag == "time"
        or word.is_punctuation
        or word.text in ("to", "for", "over", "了", "的")
    ):
        return word.text
    if word.tag.startswith("verb"):
        return word.tag + word.entry.ending
    if word.tag in ("food", "goods", "place", "paper", "chore", "pet", "party", "metric", "weather", "service"):
        return "noun"
    if word.tag:
        return word.tag
    if word.text[0].isdigit():
        return "number"
    if word.entry.ending in ("ed", "ing"):
        return word.entry.ending
    return "adverb" if word.text.endswith("ly") else "noun"


def _openings(words: Sequence[Word]) -> Iterator[str]:
    """How each clause begins, past any filler or time. The first counts apart from the rest."""
    place, waiting = "first", True
    for index, word in enumerate(words):
        if word.text in _BREAKS and not (waiting and place == "first"):
            place, waiting = "later", True
        elif waiting and word.text not in _FILLERS and word.tag != "time" and not word.is_punctuation:
            waiting = False
            after = [*(_tag(other) for other in words[index + 1 : index + 3]), "$", "$"]
            yield f"{place} {_name(word)}"
            yield f"{place} {_name(word)} +{after[0]}"
            yield f"{place} +{_tag(word)} +{after[0]}"
            yield f"{place} +{_tag(word)} +{after[0]} +{after[1]}"
            yield from (f"{place} :{name}{word.entry.ending}" for name in word.entry.classes or ("unknown",))
            if place == "first":
                yield f"first {' '.join(_name(other) for other in words[index : index + 3])} ..."


def _shape(words: Sequence[Word]) -> Iterator[str]:
    """Cues that span the sentence: who speaks, whether anything is asserted, and how those meet a time."""
    opening = next((word for word in words if word.text not in _FILLERS and word.tag != "time"), words[0])
    person = "i" if opening.text in ("i", "my", "我", "我的") else "we" if opening.text in ("we", "our", "我们") else ""
    start = person or _tag(opening)
    asserts = any(word.tag in _FINITE or word.entry.ending == "ed" or word.text == "了" for word in words)
    describes = any(word.tag in ("adjective", "judgement", "comparative", "mood", "degree") for word in words)
    length = min(len(words), 12) // 2
    yield f"length {length}"
    yield f"errand {'errand' in opening.entry.classes and not opening.entry.ending} {asserts}"
    if any("widget" in word.entry.classes for word in words):
        yield from (
            f"widget {word.tag}" for word in words if word.tag in ("not", "someone", "fault", "do", "adjective")
        )
        yield from ("widget fault" for word in words if "verb-fault" in word.entry.classes and word.entry.ending)
    yield f"shape {start} {asserts} {describes}"
    yield f"shape {min(length, 3)} {asserts} {describes}"
    for word in words:
        if word.tag == "time":
            yield f"shape {word.text} {asserts}"
        if word.tag in ("time", "not", "limit", "frequency", "hedge", "aspect", "modal") or word.text in ",?!":
            yield f"with {start} {word.text}"
        elif person and word.tag:
            yield f"with {person} :{word.entry.classes[-1]}{word.entry.ending}"
    yield from (f"last :{name}" for name in words[-1].entry.classes)


def _characters(words: Sequence[Word]) -> Iterator[str]:
    han = [character for word in words if is_han(word.text[0]) for character in word.text]
    yield from (f"h {character}" for character in han)
    yield from (f"h {a}{b}" for a, b in pairwise(han))
    yield from (
        f"end {word.text[-3:]}" for word in words if not word.tag and len(word.text) > 4 and word.text.isalpha()
    )
