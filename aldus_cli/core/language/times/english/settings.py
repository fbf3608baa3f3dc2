"""How a time sits in an English sentence: what it takes with it, and whether it dates the work."""

from aldus_cli.core.domain.times import Repeat
from aldus_cli.core.language.times.english import neighbours as near
from aldus_cli.core.language.times.english import ties, vetting
from aldus_cli.core.language.times.english.neighbours import is_boundary, is_counted, is_noun_like
from aldus_cli.core.language.times.meaning.lengths import is_short
from aldus_cli.core.language.times.mentions import Candidate, Setting
from aldus_cli.core.language.times.tokens import Tokens
from aldus_cli.core.language.times.values import DUE, OPEN, SUBJECT, Length, Moment

_TOPIC_WORDS = frozenset("about re regarding since of".split())
_LONG_UNITS = frozenset("month quarter half year season feast".split())
_NOT_EFFORT = frozenset(
    "to of by than after before within in every is was are under over at from last next past the".split()
)
_SETTINGS = frozenset("timeout ttl expiry interval delay cache limit timer valid lock locked down broken".split())
_MEASURED = frozenset("cable rope hose wire lead tape fence swim sprint raise raised budget revenue pipe chain".split())
_BRACKETS = {"(": ")", "[": "]"}


def judge(tokens: Tokens, candidate: Candidate, free: int) -> Setting | None:
    start, stop, value = candidate
    if tokens[stop - 1] == "." and tokens[stop - 2] != "m":
        return None
    if not (
        tokens.stands_alone(start, stop)
        or (start == free and tokens.stands_alone(0, stop) and tokens[start - 1] == "-")
    ):
        return None
    if isinstance(value, Length):
        setting = _length(tokens, start, stop, value, free)
    elif isinstance(value, Repeat):
        setting = _repeat(tokens, start, stop, free)
    else:
        setting = _moment(tokens, start, stop, value, free) if vetting.is_time(tokens, start, stop, value) else None
    return setting and _with_brackets(tokens, setting, free)


def _with_brackets(tokens: Tokens, setting: Setting, free: int) -> Setting:
    if setting.start > free and _BRACKETS.get(tokens[setting.start - 1]) == tokens[setting.stop]:
        return Setting(setting.start - 1, setting.stop + 1, setting.bond)
    return setting


def _tied(tokens: Tokens, start: int, stop: int, free: int) -> Setting:
    before, after = ties.before(tokens, start, free), ties.after(tokens, stop)
    if is_noun_like(tokens[after.stop]):
        after = ties.Tie(stop, stop, "")
    return Setting(before.start, after.stop, before.bond or after.bond)


def _moment(tokens: Tokens, start: int, stop: int, moment: Moment, free: int) -> Setting:
    if _is_subject(tokens, start, stop, moment) or moment.bond == SUBJECT:
        return Setting(start, stop, SUBJECT)
    setting = _tied(tokens, start, stop, free)
    earlier = tokens.words[max(0, setting.start - 4) : setting.start]
    if tokens[setting.start] in ("until", "till", "til") and not near.POSTPONING.isdisjoint(earlier):
        return setting._replace(bond=OPEN)
    if tokens[setting.start - 1] in near.EXPIRING:
        return setting._replace(bond=DUE)
    if _is_particle(tokens, setting.start, start, moment):
        return Setting(start, setting.stop, "" if setting.bond != DUE or tokens[setting.start] == "by" else DUE)
    return setting._replace(bond="") if setting.bond == OPEN and moment.unit == "span" else setting


def _is_particle(tokens: Tokens, tie: int, start: int, moment: Moment) -> bool:
    """In "check in tomorrow" and "stop by Friday" the small word belongs to the verb."""
    word = tokens[tie]
    if start - tie != 1:
        return False
    if word == "by":
        return tokens[tie - 1] in ("stop", "drop", "swing", "come", "pop", "coming", "stopping", "dropping")
    if word in ("in", "over"):
        return moment.unit in ("day", "minute", "part") or (word == "in" and tokens[start] in ("next", "this"))
    return word == "on" and tokens[start] in ("today", "tomorrow", "tonight")


def _is_subject(tokens: Tokens, start: int, stop: int, moment: Moment) -> bool:
    previous, following = tokens[start - 1], tokens[stop]
    if following == "'s":
        return True
    if previous in _TOPIC_WORDS:
        return tokens[start - 2] not in ("as", "ahead", "at", "by", "deadline", "how", "what") and not (
            previous == "about" and moment.unit == "minute"
        )
    if previous == "from" and not moment.end and tokens[start - 2] in near.RECORDS | near.EVENTS:
        return following not in ("onwards", "onward", "on") and moment.unit == "day"
    if previous == "from" and tokens[start - 2] in near.RECORDS:
        return True
    if previous in near.DETERMINERS - {"that"} or (tokens[start] == "the" and moment.unit in _LONG_UNITS):
        return (
            is_noun_like(following)
            or following in near.EVENTS
            or (previous in ("my", "our", "the") and moment.unit == "minute")
        )
    named = moment.unit in _LONG_UNITS and tokens[start] not in ("next", "this", "in")
    untied = previous not in ("in", "by", "before", "on", "until", "during", "after", "due")
    return named and (following in near.RECORDS or (untied and is_noun_like(following)))


def _repeat(tokens: Tokens, start: int, stop: int, free: int) -> Setting | None:
    first, previous, following = tokens[start], tokens[start - 1], tokens[stop]
    if previous in near.DETERMINERS or following == "'s" or (tokens[stop - 1].isdigit() and is_counted(following)):
        return None
    if tokens[stop - 1] == "may" and following in near.MODAL_SEQUELS:
        return None
    if (
        stop - start == 1
        and first.endswith(("ly", "everyday"))
        and (is_noun_like(following) or following in near.EVENTS)
    ):
        # "Daily standup at 9" repeats; "write weekly report" only names the report.
        timed = not {"at", "on", "@"}.isdisjoint(tokens.words[stop : stop + 5])
        return Setting(start, stop) if is_boundary(previous) and timed else None
    if first.endswith("days") and (
        previous.isdigit() or previous in ("hate", "love", "like", "of", "few", "two", "three")
    ):
        return None
    if tokens[stop - 1] in ("first", "second", "last", "start", "end", "st", "nd", "rd", "th") and is_noun_like(
        following
    ):
        return None
    setting = _tied(tokens, start, stop, free)
    return setting if setting.bond != OPEN else setting._replace(bond="")


def _length(tokens: Tokens, start: int, stop: int, length: Length, free: int) -> Setting | None:
    before, after = ties.before_length(tokens, start, free), ties.after_length(tokens, stop)
    previous, following = tokens[before.start - 1], tokens[after.stop]
    earlier = tokens.words[max(0, before.start - 3) : before.start]
    if length.unit == "second" or length.months or not _SETTINGS.isdisjoint(earlier) or _is_metres(tokens, start, stop):
        return None
    if tokens[stop - 1].isdigit() and (is_counted(following) or not tokens.glued(stop - 1)):
        return None
    setting = Setting(before.start, after.stop)
    if not is_short(length):
        effort = before.bond and tokens[before.start] not in ("for", "need", "needs", "lasts", "take")
        bracketed = previous in ("(", ",") and is_boundary(following) and length.unit == "day"
        return (
            setting
            if (effort or bracketed or after.bond) and not is_noun_like(following) and following != "off"
            else None
        )
    if before.bond or after.bond:
        return setting if following not in _SETTINGS else None
    if previous in _NOT_EFFORT or (
        tokens[start] in ("a", "an") and not is_boundary(previous) and length.unit == "minute"
    ):
        return None
    if following in near.EVENTS or (following == "of" and is_boundary(previous)):
        return Setting(before.start, after.stop + (following == "of"))
    return setting if not is_noun_like(following) and previous not in near.DETERMINERS else None


def _is_metres(tokens: Tokens, start: int, stop: int) -> bool:
    if tokens[stop - 1] != "m" or stop - start > 2:
        return False
    number = tokens[start]
    odd = not number.isdigit() or int(number) % 5 != 0 or int(number) > 180 or tokens.capital(stop - 1)
    return (
        odd or tokens[stop] in _MEASURED | {"of"} or not _MEASURED.isdisjoint(tokens.words[max(0, start - 3) : start])
    )
