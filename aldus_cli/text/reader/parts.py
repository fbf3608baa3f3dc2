"""A statement as the part that filing takes, with its times, kind, reason, weight and project."""

import re
from collections.abc import Sequence

from aldus_cli.model.records import MemoryKind, Project, RecordType, ThoughtKind
from aldus_cli.text import lexicon
from aldus_cli.text.reader import reminders, steps, titles
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.statements import Statement
from aldus_cli.text.reader.verdicts import Verdict, is_plainly_stated
from aldus_cli.text.reader.work import step, whole_of, with_alarms, work_of
from aldus_cli.text.reading import Context, Intent, Part, Span
from aldus_cli.text.sameness import gist
from aldus_cli.text.words import has_han, words

_SAMPLE = 600
_MOST_STEPS = 50
_THOUGHT_KINDS = {
    ThoughtKind.DECISION_CANDIDATE: r"\b(?:should (?:we|i)|torn between|leaning|deciding|undecided"
    r"|not sure (?:if|whether)|whether to)\b|\b(?:or|vs)\b[^.]{0,60}\?|要不要|纠结|该不该|还是.{0,20}[？?呢]",
    ThoughtKind.IDEA: r"\b(?:what if|ideas?|how about|wouldn.t it|would be (?:nice|cool|great|fun|good)|(?:we|i) could"
    r"|could (?:we|try)|^(?:can we|what about|why (?:don.t we|not)|would it)"
    r"|maybe|might be (?:worth|nice|fun)|someday|wish|(?:'d|would) (?:love|like)|want to)\b"
    r"|要是|如果|也许|或许|不如|想法|点子|可以试|想[去学做]",
    ThoughtKind.RESEARCH: r"\b(?:wonder\w*|curious|research|paper|article|study|read that|why (?:do|does|is|are)"
    r"|how (?:do|does))\b|https?://|[?？]\s*$|为什么|好奇|研究|论文",
    ThoughtKind.INSIGHT: r"\b(?:reali[sz]\w+|turns out|insight|the real \w+|lesson|learn(?:ed|t)|the (?:key|trick)"
    r"|dawned|because)\b|原来|意识到|发现|其实|关键",
}
_BECAUSE = (
    r"(?i),? (?:because(?: of)?|since|bc|b/c|cos|cuz|due to|given that|so that|as(?= (?:it|they|we|i)\b)):? "
    r"|[，,]?(?:因为|因為|由于|毕竟)"
)
_ASIDE = r"[,;.] |[，；。]| [-–—] | ?\(|: "
_RESTATES = (
    r"(?i)(?:no|not(?! worth)|and|but|or|just|only|nothing|never|then|plus|with|without|instead|rather)\b"
    r"|[不只先就改用别]"
)
_NOW = r"(?i)\b(?:today|tonight|tomorrow|this (?:morning|afternoon|evening|week))|[今明后][天晚早]|[这本]周"
_WHEREABOUTS = r"(?i)i(?:['’]m| am) (?:at|in|on) the \w+|我(?:现在|正|还)?在(?!.*(?:工作|上班|任职|住|读|学))\w{1,5}"
_CHANGES = frozenset("stop quit move switch give now anymore longer never 搬 戒 不再 可以 改 换 现".split())
_COMMON = frozenset("new old work thing plan time day week team project stuff other all make use".split())


def thought_kind(text: str, prefix: str = "") -> ThoughtKind:
    named = {"idea": "idea", "ideas": "idea", "想法": "idea", "灵感": "idea"}.get(prefix, prefix)
    if named in set(ThoughtKind):
        return ThoughtKind(named)
    sample = text[:_SAMPLE].lower().replace("’", "'")
    if sample.startswith(("til ", "til:", "today i learn")):
        return ThoughtKind.INSIGHT
    return next((kind for kind, cues in _THOUGHT_KINDS.items() if re.search(cues, sample)), ThoughtKind.OBSERVATION)


def memory_kind(passage: Passage) -> MemoryKind:
    scores, opening = passage.scores, passage.words[:8]
    label = max(("preference", "rule", "fact", "habit", "goal"), key=lambda name: getattr(scores, name))
    if label == "rule":
        limits = any(word.tag in ("not", "limit") for word in passage.words[:40])
        return MemoryKind.CONSTRAINT if limits else MemoryKind.PRINCIPLE
    if label != "fact":
        return MemoryKind(label)
    if any(word.tag in ("kin", "pet") for word in opening) or (
        opening and opening[0].tag == "possessive" and any(word.tag in ("role", "service") for word in opening[:3])
    ):
        return MemoryKind.RELATIONSHIP
    if any(word.tag == "not" for word in opening) and any(word.tag == "time" for word in passage.words[:40]):
        return MemoryKind.CONSTRAINT
    about_self = opening and (opening[0].text in ("i", "my", "我", "我的") or opening[0].tag == "trait")
    return MemoryKind.IDENTITY if about_self else MemoryKind.KNOWLEDGE


def _tells_of_change(passage: Passage) -> bool:
    is_passing = passage.text.endswith(("?", "？")) or any(word.text == "<today>" for word in passage.words[:40])
    signs = any(word.entry.base in _CHANGES for word in passage.words[:40]) or passage.scores.memory > 0.15
    return signs and not is_passing and len(passage.words) <= 30


def _choice_and_reason(text: str) -> tuple[str, str | None]:
    """A reason that is only implied, after a comma or a dash, also stays in the decision's own text."""
    found = re.search(_BECAUSE, text)
    if found and found.start() and text[found.end() :].strip(" .。"):
        return text[: found.start()].rstrip(" ,.;-–—，。"), text[found.end() :].strip(" .。")
    if inverted := re.match(r"(?is)(?:because (?:of )?|since |因为|由于)(.{1,300}?)[,，] ?(?:所以)?(.+)", text):
        return inverted[2], inverted[1]
    for aside in re.finditer(_ASIDE, text[:_SAMPLE]):
        rest = text[aside.end() :].strip(" .。)")
        if rest and len(words(text[: aside.start()])) > 1 and not re.match(_RESTATES, rest):
            return text, rest
    return text, None


def _project_of(text: str, projects: Sequence[Project]) -> str | None:
    """The one project that the text names, or else the one whose brief it clearly fits."""
    current = [candidate for candidate in projects if not candidate.archived]
    sample = text[:_SAMPLE]
    named = {
        p.name: max((len(name) for name in (p.name, *p.aliases) if _names(sample, name)), default=0) for p in current
    }
    if any(named.values()):
        return _clear_winner(named)
    things = _subjects(sample)
    shared = {p.name: len(things & _subjects(p.brief)) for p in current if p.brief}
    winner = _clear_winner(shared)
    return winner if winner and (shared[winner] > 1 or len(things) == 1) else None


def _names(text: str, name: str) -> bool:
    if name.casefold() not in text.casefold():
        return False
    if has_han(name):
        return True
    for found in re.finditer(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text, re.IGNORECASE):
        if not _is_everyday(name) or _is_used_as_a_name(text[: found.start()], text[found.end() :]):
            return True
    return False


def _is_everyday(name: str) -> bool:
    return name.lower() in ("home", "personal", "life") or lexicon.english(name.lower()).is_verb


def _is_used_as_a_name(before: str, after: str) -> bool:
    """The projects Book and Home are not meant by "book the van" or "drive home"."""
    previous, following = words(before)[-1:], words(after)[:1]
    if following and (following[0].text == ":" or after[following[0].start].isupper()):
        return following[0].text == ":"
    if previous and (previous[0].tag in ("determiner", "possessive") or previous[0].text in ("for", "re", "about")):
        return True
    return bool(previous and following) and following[0].tag in (
        "",
        "paper",
        "goods",
        "gathering",
        "widget",
        "verb-noun",
    )


def _subjects(text: str) -> set[str]:
    if has_han(text):
        runs = re.findall(r"[\u3400-\u9fff]+", re.sub("[的了和与把给要去]", " ", text))
        return {run[i : i + 2] for run in runs for i in range(len(run) - 1)} | set(
            re.findall("[a-z]{3,}", text.lower())
        )
    return {thing for thing in gist(text).things if len(thing) > 2 and thing not in _COMMON and thing.isalpha()}


def _clear_winner(scores: dict[str, int]) -> str | None:
    best = max(scores.values(), default=0)
    winners = [name for name, value in scores.items() if value == best]
    return winners[0] if best and len(winners) == 1 else None


def part_of(statement: Statement, context: Context, *, overruled: bool = False) -> Part:
    """As one part, where the user has said that it is one."""
    return parts_of(statement, context, overruled=overruled, divides=False)[0]


def parts_of(
    statement: Statement,
    context: Context,
    earlier: Sequence[Part] = (),
    *,
    overruled: bool = False,
    divides: bool = True,
) -> list[Part]:
    statement = _with_a_plus_for_and(statement, context)
    passage, verdict = statement.passage, statement.verdict
    text = passage.text if context.literal else titles.plain(passage).rstrip(";；")
    part = Part(verdict.type, text or passage.text, (passage.start, passage.end))
    if part.type == RecordType.COMMITMENT and not context.literal:
        found = work_of(statement, context, earlier, divides=divides)
    else:
        found = [_typed(part, statement, context)]
    found = [one._replace(taught=verdict.taught) for one in found]
    return found if context.literal else [_marked(one, statement, context) for one in found]


def _with_a_plus_for_and(statement: Statement, context: Context) -> Statement:
    """购物车+电池 adds an item, and names no project."""
    passage = statement.passage
    plus = next((mark.start for mark in passage.marks if mark.sign == "+"), None)
    if statement.verdict.intent != Intent.STEPS or not plus or not has_han(passage.source[plus - 1]):
        return statement
    source = f"{passage.source[:plus]}：{passage.source[plus + 1 :]}"
    return statement._replace(passage=Passage.of(source, passage.start, passage.end, context), shared_marks=())


def add_parts(
    parts: list[Part],
    statement: Statement,
    context: Context,
    *,
    overruled: bool = False,
    heading: Passage | None = None,
) -> None:
    """Adds what a statement says to the parts before it. `heading` is that of the list in which it stands."""
    if not overruled and _reminds_of_the_last(parts, statement.passage, context):
        return
    is_item = heading and statement.verdict.type == RecordType.COMMITMENT and is_list_heading(heading)
    whole = _whole_under(heading, parts, context) if heading and is_item else None
    if whole is not None:
        parts.append(_marked(step(statement.passage, whole, context), statement, context))
        return
    label = ""
    if heading:
        is_task = statement.verdict.type == RecordType.COMMITMENT
        label = (titles.bare if is_task else titles.plain)(heading).strip("#:： ")
    for part in parts_of(statement, context, parts, overruled=overruled):
        labelled = part._replace(text=f"{label}: {part.text}") if label and not part.parent else part
        parts.append(_marked(labelled, statement, context) if label and not context.literal else labelled)


def _reminds_of_the_last(parts: list[Part], passage: Passage, context: Context) -> bool:
    """ "Renew the permit. Remind me on Friday" is one piece of work."""
    if (
        not parts
        or parts[-1].type != RecordType.COMMITMENT
        or "\n\n" in passage.source[parts[-1].span[1] : passage.start]
    ):
        return False
    asked = reminders.requests(passage, context)
    if not asked or any(not any(a <= word.start < b for (a, b), _ in asked) for word in passage.content):
        return False
    whole = parts[-1].parent if isinstance(parts[-1].parent, tuple) else parts[-1].span
    for at in range(max(len(parts) - _MOST_STEPS, 0), len(parts)):
        if (part := parts[at]).span == whole:
            reminded = with_alarms(part, [phrase for one in asked for phrase in one.phrases], context)
            missed = part._replace(
                text=f"{part.text} ({passage.text})", unread=(*part.unread, (passage.start, passage.end))
            )
            parts[at] = reminded or missed
    return True


def with_their_ties(paragraph: Passage, said: Sequence[Statement]) -> list[Statement]:
    """A clause such as "blocks the release" tells of the new work before it, and is no news of the release."""
    found = list(said[:1])
    for statement in said[1:]:
        last = found[-1]
        both = paragraph.between(last.passage.start, statement.passage.end)
        held = steps.held_up(both) if last.verdict.type == RecordType.COMMITMENT and not last.verdict.target else None
        if held and held[0][0] <= statement.passage.start < held[0][1]:
            found[-1] = last._replace(passage=both)
        else:
            found.append(statement)
    return found


def is_list_heading(heading: Passage) -> bool:
    return steps.is_list_heading(titles.bare(heading))


def _whole_under(heading: Passage, parts: list[Part], context: Context) -> int | Span | None:
    """What the items under a heading such as "Launch steps" are steps of. If that is new, it is added to `parts`."""
    whole, new = whole_of(Statement(heading, Verdict(RecordType.COMMITMENT)), context, parts)
    if not (parts and parts[-1].parent == whole):
        parts += [_marked(part, Statement(heading, Verdict(RecordType.COMMITMENT)), context) for part in new]
    return whole


def as_a_list(passage: Passage) -> list[Statement]:
    """A line such as "launch steps: a, b" is one statement by its layout. For any other line, nothing."""
    listed = steps.listing(passage)
    return (
        [Statement(passage, Verdict(RecordType.COMMITMENT, intent=Intent.TASK))] if listed and listed.is_headed else []
    )


def _is_for_now(passage: Passage) -> bool:
    """It is about the next day or two, or only says where the user is."""
    is_soon = any(re.search(_NOW, one.text) and not (one.repeat or one.open_ended) for one in passage.times)
    return is_soon or bool(re.fullmatch(_WHEREABOUTS, passage.text.rstrip(".。")))


def _typed(part: Part, statement: Statement, context: Context) -> Part:
    passage, verdict = statement.passage, statement.verdict
    if part.type == RecordType.MEMORY:
        is_named = statement.prefix or context.stated_type or verdict.taught
        stated = is_plainly_stated(passage, verdict.chance) and bool(is_named or not _is_for_now(passage))
        # What is plainly stated scores above the memory gate, and a guess below it.
        confidence = round(0.8 + 0.18 * verdict.chance if stated else 0.72 + 0.07 * verdict.chance, 2)
        return part._replace(memory_kind=memory_kind(passage), confidence=confidence, stated=stated)
    if part.type == RecordType.THOUGHT:
        part = part._replace(may_be_news=not (statement.prefix or verdict.taught) and _tells_of_change(passage))
        return part._replace(thought_kind=thought_kind(part.text, statement.prefix), in_doubt=verdict.in_doubt)
    if part.type == RecordType.DECISION and not context.literal:
        text, reason = _choice_and_reason(part.text)
        return part._replace(text=text or part.text, reason=reason)
    return part


def _marked(part: Part, statement: Statement, context: Context) -> Part:
    marks = [mark for mark in statement.passage.marks if not mark.is_attribute] or statement.shared_marks
    named = next((mark.name for mark in marks if mark.sign == "+"), None)
    project = named or (_project_of(part.text, context.projects) if context.projects else None)
    return part._replace(project=project, tags=tuple(sorted({mark.name.lower() for mark in marks if mark.sign == "#"})))
