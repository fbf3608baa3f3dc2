"""News in the past tense: "paid the water bill", "dry cleaning picked up", "Carlos sent the SOW"."""

from collections.abc import Sequence
from itertools import pairwise

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.lexicon import PEOPLE, TASK_VERBS
from aldus_cli.text.reader import wording
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Update
from aldus_cli.text.words import ALSO_NAMES, Word

_THINGS = frozenset("paper goods food chore place widget gathering".split())
_SMALL = frozenset("just finally already all now also both officially successfully".split())
_OPENERS = _SMALL | frozenset("i we have and so then".split())
_AUXILIARIES = _SMALL | frozenset("is are was were has have been got 's".split())
_SAME_IN_THE_PAST = frozenset("read put set cut shut quit proofread reread reset".split())
_COMING = frozenset("arrive come land turn show".split())
# Before one of these, a bare name is who did it: "Sam paid", "the plumber called".
_BETWEEN_PEOPLE = frozenset(
    """call phone ring email text message ping reply respond answer ask tell visit meet pay repay remind chase invite
    write thank see help contact nudge confirm cancel interview""".split()
)
_DENYING = frozenset(
    """not never no nobody nothing almost nearly half partly mostly if unless when once until but though although
    except maybe probably wish hope think thought need want get be""".split()
)
_CHEERS = frozenset("finally done phew yay woohoo hooray at last thank god goodness good great all sorted".split())
_BREAKS = frozenset(", ; . ! - ( ) ...".split())
_JUST_NOW = ("yesterday", "last night", "this ", "earlier", "today", "tonight", "just now")
_LONGEST_ACTOR = 6
_LONGEST_REPORT = 16


def find_report(passage: Passage) -> Update | None:
    """The first clause is the news. Any other must be more of it, or else the user is asked."""
    said = [word for word in passage.words if word.tag != "time"]
    if any(word.text in _DENYING - {"get", "be"} or word.tag == "modal" for word in said):
        return None
    clauses = [clause for clause in _clauses(said) if not all(map(_is_cheer, clause))]
    first = _report(passage, clauses[0]) if clauses else None
    if first is None or not all(_is_past(passage, time) for time in passage.times):
        return None
    others = [_report(passage, clause) for clause in clauses[1:]]
    if all(others):
        return first._replace(others=tuple(filter(None, others)))
    asks_for_more = any(clause[0].tag in TASK_VERBS and not clause[0].entry.ending for clause in clauses[1:])
    return None if asks_for_more else first._replace(doubtful=True)


def _is_cheer(word: Word) -> bool:
    return word.tag == "interjection" or word.text in _CHEERS


def _clauses(said: Sequence[Word]) -> list[list[Word]]:
    clauses: list[list[Word]] = [[]]
    for word, following in zip(said, [*said[1:], None], strict=False):
        if word.text in _BREAKS or (word.text == "and" and following and _is_past_verb(following) and clauses[-1][1:]):
            clauses.append([])
        elif not word.is_punctuation:
            clauses[-1].append(word)
    return clauses


def _is_past(passage: Passage, time: TimeMention) -> bool:
    """In "sent the invoice on Monday" the day has gone. In "signed lease to Ann on Monday" it has not."""
    typed = passage.source[slice(*time.span)].lower()
    if time.role == Role.SUBJECT or (time.role == Role.WINDOW and not time.end and time.clock):
        return time.role == Role.SUBJECT or _has_an_article(passage)
    if time.role != Role.WINDOW or time.repeat or typed.startswith("for "):
        return False
    return typed.startswith(_JUST_NOW) or (time.weekday_only and _has_an_article(passage))


def _has_an_article(passage: Passage) -> bool:
    said = passage.content[:8]
    return any(
        _is_past_verb(verb) and verb.text != "got" and (after.text == "the" or after.tag in ("possessive", "kin"))
        for verb, after in pairwise(said)
    )


def _is_past_verb(word: Word) -> bool:
    return word.entry.ending == "ed" and (word.entry.is_verb or not word.entry.classes)


def _report(passage: Passage, said: Sequence[Word]) -> Update | None:
    if len(said) > _LONGEST_REPORT or any(word.text in _DENYING for word in said):
        return None
    at = next((at for at, word in enumerate(said) if word.text not in _OPENERS and word.tag != "interjection"), 0)
    verb, rest = said[at], said[at + 1 :]
    rest = rest[:-2] if [word.text for word in rest[-2:]] == ["at", "last"] else rest
    if [word.text for word in said[:2]] in (["have", "i"], ["have", "we"]) or verb.tag == "verb-need":
        return None
    is_perfect = any(word.text in ("have", "just", "already", "finally") for word in said[:at])
    if _is_past_verb(verb) or verb.text == "had" or (is_perfect and verb.text in _SAME_IN_THE_PAST):
        if not rest or (verb.text in ("got", "had") and (rest[0].text == "to" or all(map(_is_past_verb, rest)))):
            return None
        if not any(_is_past_verb(word) and word.entry.is_verb for word in rest[-1:]) or verb.text not in ("got", "had"):
            return Update("done", _text(passage, rest), verb="have" if verb.text == "had" else verb.entry.base)
        return Update("done", _text(passage, rest[:-1]), verb=rest[-1].entry.base)  # "got the boiler serviced"
    is_ordered = at > 0 and said[at - 1].text == "have"  # "have the coat relined"
    return None if is_ordered else _of_another(passage, said[at:])


def _of_another(passage: Passage, said: Sequence[Word]) -> Update | None:
    """A thing or a person comes before the verb."""
    if [word.text for word in said[-2:]] in (["is", "in"], ["are", "in"], ["is", "here"], ["are", "here"]):
        return Update("done", _text(passage, said[:-2]), verb="arrive", passive=True) if said[:-2] else None
    at = next((at for at, word in enumerate(said[: _LONGEST_ACTOR + 2]) if _is_main_verb(word, said[at + 1 :])), 0)
    actor, verb, rest = list(said[:at]), said[at], said[at + 1 :]
    helpers = []
    while actor and actor[-1].text in _AUXILIARIES:
        helpers.append(actor.pop().text)
    if not actor or any(word.tag in ("subject", "question", "be", "was", "do", "object") for word in actor):
        return None
    if _is_an_order(actor) or verb.tag == "verb-need" or any(word.tag in ("be", "was") for word in rest):
        return None
    is_passive = not {"is", "are", "was", "were", "been", "got"}.isdisjoint(helpers)
    has_object = any(word.tag != "particle" and not word.is_preposition for word in rest[:1]) or any(
        word.tag in ("determiner", "possessive") for word in rest[1:2] if rest[0].tag == "particle"
    )
    has_object = has_object and not all(word.text in _SMALL for word in rest)
    is_thing = any(_THINGS.intersection(word.entry.classes) for word in actor) and not _is_a_person(passage, actor[-1])
    comes = verb.entry.base in _COMING and not any(word.text in ("me", "us") for word in rest)
    if is_passive or (not has_object and (is_thing or verb.entry.base not in _BETWEEN_PEOPLE)) or comes:
        subject = f"{_text(passage, actor)} {_text(passage, rest)}".strip()
        return Update("done", subject, verb="arrive" if comes else verb.entry.base, passive=True)
    return Update("done", _text(passage, rest), verb=verb.entry.base, by=_text(passage, actor))


def _is_a_person(passage: Passage, word: Word) -> bool:
    return not PEOPLE.isdisjoint(word.entry.classes) or passage.source[word.start : word.end] in ALSO_NAMES


def _is_an_order(actor: Sequence[Word]) -> bool:
    """ "Close the tickets left over", "check that the wire went out"."""
    opens = actor[0].tag in ("verb", "polite") and not actor[0].entry.ending
    has_object = any(b.tag in ("determiner", "possessive") and not a.is_preposition for a, b in pairwise(actor))
    return opens or has_object or any(word.text in ("getting", "having", "needs", "let", "know") for word in actor)


def _is_main_verb(word: Word, rest: Sequence[Word]) -> bool:
    """Not the "got" of "the bill got paid", nor the "signed" of "the signed lease arrived"."""
    is_helper = word.text == "got" and bool(rest) and _is_past_verb(rest[0])
    is_attribute = bool(rest[1:]) and rest[0].tag in _THINGS and _is_past_verb(rest[1])
    return _is_past_verb(word) and not is_helper and not is_attribute


def _text(passage: Passage, said: Sequence[Word]) -> str:
    """A time that names the thing, as in "the March invoice", stays."""
    if not said:
        return ""
    start, end = said[0].start, said[-1].end
    kept = [time for time in passage.times if time.role == Role.SUBJECT and not _is_just_now(time)]
    for time in kept:
        start = time.span[0] if not passage.source[time.span[1] : start].strip() and time.span[1] <= start else start
        end = time.span[1] if not passage.source[end : time.span[0]].strip() and end <= time.span[0] else end
    stretch = passage.between(start, end)
    return wording.bare(stretch, [time for time in stretch.times if time not in kept])


def _is_just_now(time: TimeMention) -> bool:
    return time.text.lower().startswith(_JUST_NOW) or time.text.endswith("ago")
