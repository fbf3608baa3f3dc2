"""A paragraph as the things it says: its clauses judged, and those that belong together joined again."""

from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.lexicon import TASK_VERBS, english
from aldus_cli.text.reader.clauses import clauses, is_step, is_wish, items, only_qualifies
from aldus_cli.text.reader.layout import sentences
from aldus_cli.text.reader.marks import Mark, find_prefix
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.titles import past_fillers
from aldus_cli.text.reader.updates import find_update
from aldus_cli.text.reader.verdicts import Verdict, judge
from aldus_cli.text.reading import Context
from aldus_cli.text.sameness import gist
from aldus_cli.text.words import Word

_EXPLAINS = frozenset(
    """because since so otherwise it that they this he she which no not too only ever never always and but reason
    因为 这样 否则 不然 毕竟 这 那 不 太 没有""".split()
)
# Among other sentences, a doubtful one is more often chatter than a task or a memory.
_SURE_AMONG_THOUGHTS = 0.75


class Statement(NamedTuple):
    passage: Passage
    verdict: Verdict
    prefix: str = ""
    shared_times: tuple[TimeMention, ...] = ()  # said once for several, as in "tomorrow do this and do that"
    shared_marks: tuple[Mark, ...] = ()
    shared_verb: str = ""  # "call " in "call Sam Monday and Priya Tuesday"


def statements(paragraph: Passage, context: Context, *, listed: bool) -> list[Statement]:
    found = [one for sentence in sentences(paragraph) for one in _of_sentence(sentence, context, listed=listed)]
    if len(found) == 1:
        return found
    if paragraph.scores.thought > 0.5:
        found = [_doubted(statement) for statement in found]
    if found[1].verdict.type == RecordType.COMMITMENT and not past_fillers(found[0].passage.text):
        found = found[1:]  # "Oh! And post the form"
    found = [*(_wished(statement, following) for statement, following in pairwise(found)), found[-1]]
    groups = [[found[0]]]
    for statement in found[1:]:
        if _belongs(groups[-1][0], statement, context, alone=len(found) == 2):
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return [one[0]._replace(passage=paragraph.between(one[0].passage.start, one[-1].passage.end)) for one in groups]


def _of_sentence(sentence: Passage, context: Context, *, listed: bool) -> list[Statement]:
    prefix = find_prefix(sentence.source, sentence.start)
    if prefix and prefix.end < sentence.end:
        return [Statement(sentence.between(prefix.end, sentence.end), Verdict(prefix.type), prefix.word)]
    result: list[Statement] = []
    leading: tuple[TimeMention, ...] = ()
    items = dumped(sentence)
    for clause in [clause for item in items or [sentence] for clause in clauses(item)]:
        verb = _gapped_verb(result[0].passage, clause) if result else ""
        verdict = result[0].verdict if verb else judge(clause, context, listed=listed)
        verdict = Verdict(RecordType.COMMITMENT) if items and not verdict.taught else verdict
        result.append(Statement(clause, verdict, "", leading, sentence.marks[:8], verb))
        leading = _leading_time(clause, leading) or (() if clause.is_dated else leading)
    return result


def dumped(sentence: Passage, *, headed: bool = False) -> list[Passage]:
    if sentence.text.count(",") < 2:
        return []
    return items(sentence, headed=headed)


def _gapped_verb(first: Passage, clause: Passage) -> str:
    def is_name(words: list[Word]) -> bool:
        return len(words) == 1 and (first.source[words[0].start].isupper() or words[0].tag == "kin")

    verb = first.content[0]
    return (
        f"{first.source[verb.start : verb.end]} "
        if verb.entry.is_verb and is_name(first.content[1:]) and is_name(clause.content)
        else ""
    )


def _leading_time(clause: Passage, earlier: tuple[TimeMention, ...]) -> tuple[TimeMention, ...]:
    """A day said before the verb holds for what follows, too."""
    time = next((time for time in clause.times if time.role in (Role.WINDOW, Role.DEADLINE)), None)
    if time is None or time.clock:
        return earlier
    before = (word for word in clause.content if word.start < time.span[0])
    is_lead_in = all(word.tag in ("subject", "polite", "modal", "object") or word.text == "remind" for word in before)
    return (time,) if is_lead_in else ()


def _doubted(statement: Statement) -> Statement:
    if statement.verdict.chance < _SURE_AMONG_THOUGHTS and not statement.passage.is_dated:
        return statement._replace(verdict=Verdict(RecordType.THOUGHT, in_doubt=statement.verdict.in_doubt))
    return statement


def _wished(statement: Statement, following: Statement) -> Statement:
    """A wish with a concrete step after it is the thought behind that step."""
    leads_to_step = following.verdict.type == RecordType.COMMITMENT and not statement.prefix
    if leads_to_step and not statement.verdict.taught and is_wish(statement.passage):
        return statement._replace(verdict=Verdict(RecordType.THOUGHT))
    return statement


def _belongs(first: Statement, second: Statement, context: Context, *, alone: bool) -> bool:
    """Whether the second only continues, explains or dates the first."""
    said = second.passage.content
    if second.prefix:
        return False
    if all(word.tag in ("interjection", "polite") for word in said) or _qualifies(first, second):
        return True
    if first.verdict.type == RecordType.COMMITMENT or _is_news(second, context):
        return False
    if first.verdict.type == RecordType.THOUGHT:
        is_plain = second.verdict.type == RecordType.THOUGHT and not second.verdict.in_doubt
        return is_plain and not _is_news(first, context)
    return _explains(first, second, alone=alone)


def _is_news(statement: Statement, context: Context) -> bool:
    """Most of a diary is in the past tense, so what others did is not parted from the sentences around it."""
    update = find_update(statement.passage, context)
    if update is None or not update.verb:
        return update is not None
    is_own = not (update.by or update.passive or update.doubtful)
    return is_own and not TASK_VERBS.isdisjoint(english(update.verb).classes)


def _qualifies(first: Statement, second: Statement) -> bool:
    return (bool(second.passage.times) or first.verdict.type == RecordType.COMMITMENT) and only_qualifies(
        second.passage.content
    )


def _explains(first: Statement, second: Statement, *, alone: bool) -> bool:
    """`first` is a memory or a decision."""
    said, kind = second.passage.content, second.verdict.type
    is_rule_or_choice = first.verdict.type == RecordType.DECISION or first.passage.scores.rule > 0.4
    if kind == RecordType.COMMITMENT:
        is_task = is_step(second.passage) or second.passage.is_dated
        promises = any(word.entry.base in ("owe", "promise", "tell") for word in said[:4])
        return is_rule_or_choice and not is_task and not promises and said[0].tag == "subject"
    continues = said[0].text in _EXPLAINS or len(said) <= 3 or first.passage.text.endswith((";", "；"))
    if kind == RecordType.THOUGHT:
        shared = set(gist(first.passage.text[:400]).things) & set(gist(second.passage.text[:400]).things)
        return continues or bool(shared) or (alone and is_rule_or_choice)
    if said[0].text in ("i", "my", "我", "我的") and second.verdict.chance > 0.9:
        return False
    return continues or (alone and is_rule_or_choice and (kind != first.verdict.type or second.verdict.chance < 0.8))
