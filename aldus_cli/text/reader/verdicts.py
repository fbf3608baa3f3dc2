"""What type a passage is: the classifier's view, overruled by plain statements and by the user's corrections."""

import re
from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import Role
from aldus_cli.text.lexicon import TASK_VERBS, english
from aldus_cli.text.reader import forms, titles
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.updates import closing
from aldus_cli.text.reading import Context, Intent, Open
from aldus_cli.text.sameness import likeness
from aldus_cli.text.words import has_han

# A wrong commitment or memory costs the user more than a wrong thought, so each must be likelier than this.
LEAST = {RecordType.COMMITMENT: 0.45, RecordType.DECISION: 0.35, RecordType.MEMORY: 0.45}
_LEAST_DEFECT = 0.25
# Bullets are mostly put before things to do.
_LISTED_ODDS = 4.0
SIMILAR, SIMILAR_WHEN_IN_DOUBT = 0.55, 0.3

_DECIDED = (
    r"(?i)(?:(?:ok|so|well),? )?(?:(?:i|we|the (?:team|board|committee))(?:['’]ve| have| has)? )?"
    r"(?:finally |just |all )?"
    r"(?:decided|opted|settled on|chose)\b"
    r"|(?:(?:ok|so|well),? )?(?:let['’]?s|we['’]ll|i['’]ll) (?:go|stick) with (?!you|them|him|her)"
    r"|(?:我们?|最后|最终|已经?){0,2}(?:决定|決定)(?![权书])"
)
_STANDING = (
    r"(?i)(?:from (?:now|here|today) on(?:wards?)?|going forward|henceforth|as a rule|new rule)\b"
    r"|i (?:\w+ly |much |always )?prefer\b"
    r"|从今[以往]后|从现在(?:开始|起)|今后|往后"
    r"|i(?:['’]?m| am) (?:\w+ly )?allergic\b"
)
_REMEMBER = r"(?i)(?:please )?remember(?: that)? (?:i|my|we|our)\b(?! (?:need|have to|must|should|owe))|请?记住[，,]?我"
_HEDGES = frozenset("think hope guess assume suppose wish wonder feel might seem wait ?".split())
_AHEAD = frozenset(["<day>", "<deadline>", "<clock>", "<repeat>"])
_INTENDING = ("i want to", "i would like to", "i should really", "i should")
_PASSING = r"(?i)\b(?:(?:is|are|am) being|right now|at the moment|yesterday|last night)\b|(?:发烧|感冒|生病|病)了"
# A feeling about oneself or life as a whole is a mood, though it has the shape of a taste.
_OUTBURST = (
    r"(?i)i (?:\w+ ){0,2}(?:hate|love|despise|loathe|can['’]?t stand|am (?:sick|tired) of) "
    r"(?:myself|(?:(?:my|this) (?:whole )?)?life|everyone|everybody|the (?:whole )?world)(?: so much)?\W*$"
    r"|我(?:真的?|好|很|太)*(?:恨|讨厌|爱|受够了)(?:我?自己|(?:我的|这种)?(?:生活|人生)|所有人|全世界|这个世界)\W*$"
)
_LIFE_EVENTS = frozenset(
    "grow graduate study major move marry divorce retire work live serve learn use quit adopt".split()
)
_TELLING = frozenset("let tell warn email text message call check confirm ask".split())
_PLAIN_ORDER = 0.7
# With one of these, a repeat describes a habit or a rule rather than asking for something.
_DESCRIBING = frozenset(
    {"subject", "be", "was", "have", "do", "not", "frequency", "limit", "degree", "question", "verb-like"}
)


_REMARKING = frozenset("be was not judgement mood degree hedge frequency comparative aspect interjection swear".split())


class Verdict(NamedTuple):
    type: RecordType
    chance: float = 1.0
    in_doubt: bool = False
    taught: bool = False
    intent: Intent | None = None
    target: Open | None = None  # the work that it is about
    rivals: tuple[Open, ...] = ()  # if it is not clear enough to act on: what it may be about, likeliest first


def judge(passage: Passage, context: Context, *, listed: bool = False) -> Verdict:
    verdict = own_view(passage, listed=listed)
    least = SIMILAR_WHEN_IN_DOUBT if verdict.in_doubt else SIMILAR
    text = passage.text[:400]
    # A correction applies only where the reader would repeat the mistake. The latest wins a tie.
    alike = [
        (likeness(text, correction.text[:400]), position, correction.meant)
        for position, correction in enumerate(context.corrections)
        if correction.read_as == verdict.type
    ]
    return Verdict(max(alike)[2], taught=True) if alike and max(alike)[0] >= least else verdict


def own_view(passage: Passage, *, listed: bool = False) -> Verdict:
    if stated := _stated(passage):
        return Verdict(stated)
    scores = passage.scores
    if not any(word.text[0].isalpha() and not word.text.startswith("http") for word in passage.words):
        return Verdict(RecordType.THOUGHT)
    extra = scores.commitment * (_LISTED_ODDS - 1) if listed else 0.0
    chances = {
        RecordType.COMMITMENT: (scores.commitment + extra) / (1 + extra),
        RecordType.DECISION: scores.decision / (1 + extra),
        RecordType.MEMORY: scores.memory / (1 + extra),
        RecordType.THOUGHT: (scores.thought + scores.defect) / (1 + extra),
    }
    if chances[RecordType.COMMITMENT] < _PLAIN_ORDER and _is_plain_order(passage):
        return Verdict(RecordType.COMMITMENT, _PLAIN_ORDER)
    best = max(chances, key=chances.__getitem__)
    if chances[best] >= LEAST.get(best, 1.1) and (scores.defect < _LEAST_DEFECT or listed or passage.is_dated):
        return Verdict(best, chances[best])
    return Verdict(RecordType.THOUGHT, chances[RecordType.THOUGHT], in_doubt=scores.defect >= _LEAST_DEFECT)


def is_plainly_stated(passage: Passage, chance: float) -> bool:
    """Whether a memory may be active at once. The longer it is, the surer the classifier must be."""
    if chance == 1.0:
        return True
    hedges = any(
        word.tag in ("hedge", "interjection", "mood", "swear") or word.entry.base in _HEDGES for word in passage.words
    )
    length = sum(1 if word.text.isascii() else 0.6 for word in passage.words if not word.is_punctuation)
    speaks = passage.words[0].text in ("i", "my", "我", "我的")
    return (
        not hedges
        and not _is_for_now(passage)
        and chance >= (0.55 if speaks and length <= 7 else 0.72 if length <= 13 else 0.92)
    )


def _is_for_now(passage: Passage) -> bool:
    """One day's limit ("no calls tomorrow"), where one is, or a small thing that happened ("I lost my umbrella")."""
    said = passage.content[:12]
    if (
        len(said) > 1
        and said[0].text == "i"
        and said[1].entry.ending == "ed"
        and said[1].entry.base not in _LIFE_EVENTS
    ):
        return not any(word.tag in ("trait", "role", "kin", "pet") for word in said)
    if re.fullmatch("我(?:正|还|现)?在.{1,4}[。！]?", passage.text):
        return True
    is_limit = any(word.tag == "not" and word.text != "never" for word in said[:3])
    one_day = any(time.role == Role.WINDOW and not (time.repeat or time.clock or time.end) for time in passage.times)
    return is_limit and one_day and passage.text.isascii()


def _stated(passage: Passage) -> RecordType | None:
    opening = passage.text[:80]
    said = [word.text for word in passage.content[:2]]
    if any(mark.is_attribute and not mark.in_sentence for mark in passage.marks):
        return RecordType.COMMITMENT
    if settled := forms.by_form(passage):
        return settled
    if passage.text.endswith(("?", "？")) and not re.search("(?i)remind", opening):
        asks_oneself = said[1:] in (["i"], ["we"]) and said[0] in ("should", "did", "do", "am", "was", "have")
        return RecordType.THOUGHT if asks_oneself else None
    if re.match("我们?(?:从来?不|绝不|一律)|(?:周|星期)[一二三四五六日末]不(?!是|行|用|去|要忘)[^了]{2,6}$", opening):
        return RecordType.MEMORY
    if is_report(passage) or (passage.scores.memory > 0.4 and _is_passing(passage.text[:200])):
        return RecordType.THOUGHT
    if re.match(_DECIDED, opening):
        return RecordType.DECISION
    if re.match(_STANDING, opening) and max(passage.scores.commitment, passage.scores.thought) < 0.97:
        return RecordType.MEMORY
    if passage.scores.commitment > 0.3 and _is_news(passage):
        return RecordType.THOUGHT
    rest = titles.bare(passage)[:120]
    if re.match(_REMEMBER, opening) and not passage.is_dated:
        return RecordType.MEMORY
    if _is_recurring_task(passage) or _is_appointment(passage):
        return RecordType.COMMITMENT
    found = titles.lead_in(rest)
    if found.explicit and not re.match(r"(?i)(?:why|what|how|who|when|never)\b|那|以前|小时候", rest[found.end :]):
        return RecordType.COMMITMENT
    if 0 < found.fillers_end < found.end and passage.scores.commitment < _PLAIN_ORDER:
        # "Hmm" and "ugh" are signs of a mood, but not before "need to".
        past = passage.between(passage.end - len(titles.past_fillers(passage.text)), passage.end)
        is_errand = "errand" in english(rest[found.end :].partition(" ")[0].lower()).classes
        return RecordType.COMMITMENT if is_errand or past.scores.commitment > _PLAIN_ORDER else None
    return None


def _is_news(passage: Passage) -> bool:
    """Work that is called off or has been done is never new work, whether or not it was ever filed."""
    update = closing(passage) if not has_han(passage.text) else None
    if update is None or update.doubtful or "," in passage.text:
        return False
    if update.action == "cancel":
        return not any(word.text in _TELLING for word in passage.content[:4]) and passage.content[0].tag != "verb"
    return update.passive and (update.verb == "arrive" or not TASK_VERBS.isdisjoint(english(update.verb).classes))


def _is_passing(text: str) -> bool:
    return bool(re.search(_PASSING, text) or re.match(_OUTBURST, text))


def is_report(passage: Passage) -> bool:
    """ "Signed the lease" tells of something done. "Signed lease to Ann by Friday" and "promised Bo a reply" do not."""
    said = passage.content[:30]
    if len(said) < 2 or said[0].entry.ending != "ed" or not TASK_VERBS.intersection(said[0].entry.classes):
        return False
    looks_ahead = any(word.text in _AHEAD or word.tag in ("modal", "verb-need") for word in passage.words[:30])
    chose = "verb-choose" in said[0].entry.classes and said[1].text != "to"
    has_object = (
        said[1].tag in ("determiner", "possessive") or said[1].text == "to" or passage.source[said[1].start].isupper()
    )
    return has_object and not (looks_ahead or chose) and passage.scores.decision + passage.scores.memory < 0.8


def _is_plain_order(passage: Passage) -> bool:
    """An errand's verb, or any task's verb with a date, and nothing that makes it a remark, a rule or a choice."""
    said, scores = passage.content[:40], passage.scores
    opening = " ".join(word.text for word in said[:5])
    said = said[next((len(lead.split()) for lead in _INTENDING if opening.startswith(f"{lead} ")), 0) :]
    if len(said) < 2 or said[0].tag not in TASK_VERBS or said[0].entry.ending or passage.text.endswith("?"):
        return False
    if scores.commitment < 0.02 or scores.decision + scores.rule + scores.defect > 0.4:
        return False
    if any(word.tag in _REMARKING or (word.entry.is_verb and word.entry.ending == "ed") for word in said[1:]):
        return False
    has_object = (
        said[1].tag in ("determiner", "possessive", "kin", "service") or passage.source[said[1].start].isupper()
    )
    is_timed = passage.is_dated or any(time.role == Role.DURATION for time in passage.times)
    return (is_timed and (scores.commitment > 0.1 or said[0].tag == "verb")) or (
        "errand" in said[0].entry.classes and has_object
    )


def _is_appointment(passage: Passage) -> bool:
    """ "I have a meeting at noon" is put as a fact, and is something to attend."""
    said = passage.content[:40]
    if not passage.is_dated or any(time.repeat for time in passage.times) or len(said) > 12:
        return False
    if any(word.text == "<clock>" for word in passage.words) and any(
        word.text in ("coming", "arrives") for word in said
    ):
        return not any(word.tag == "not" for word in said)
    if any(word.tag in _REMARKING or (word.entry.ending == "ed" and word.text != "got") for word in said):
        return False
    has = any(word.text in ("have", "got", "有") for word in said[:3])
    return has and any("gathering" in word.entry.classes for word in said)


def _is_recurring_task(passage: Passage) -> bool:
    """ "Bins out every Tuesday" asks for a repeat; "I swim every Tuesday" tells of a habit."""
    said = [word for word in passage.words[:40] if word.tag != "time"]
    if (
        not said
        or not any(time.repeat for time in passage.times)
        or passage.scores.thought + passage.scores.decision > 0.5
    ):
        return False
    if said[0].tag in TASK_VERBS and not said[0].entry.ending:
        return said[0].text not in ("keep", "avoid") and not any(word.tag in ("frequency", "limit") for word in said)
    asserts = any(word.entry.is_verb and word.entry.ending in ("s", "ed") for word in said[1:])
    tells = said[0].tag in ("possessive", "kin") or any(word.text in ("都", "会", "必须") for word in said)
    return not (asserts or tells or any(word.tag in _DESCRIBING for word in said))
