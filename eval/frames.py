"""Examples made from corpus/frames: ways of putting a thing, filled with titles and tasks from the other files."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from aldus_cli.text import lexicon, stems
from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader import division
from aldus_cli.text.reader.classifier import TARGETED
from aldus_cli.text.reading import Open
from aldus_cli.text.words import has_han, is_han, words
from eval.examples import NOTES, NOW, Example, Item, heart, mention, passage_of, siblings

USES = 14
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_PAST = {base: form for form, base in reversed(stems.PAST.items())}


def of_frames(path: Path, found: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    is_chinese = path.stem == "zh"
    found = [example for example in found if has_han(example.text) == is_chinese]
    lives = list(dict.fromkeys(example.life for example in found if len(example.life) > 3))
    slots, frames = _sections(path)
    slots |= _fillers(found, path.stem)
    for labels, frame in frames:
        for _ in range(USES + 2 * min(frame.count("|"), 2 * USES)):
            life, shape = chance.choice(lives), _chosen(frame, chance)
            named = ((work, _ways_to_name(work, chance)) for work in chance.sample(life, len(life)))
            work, said = next((one for one in named if _fits(shape, one[1])), (None, {}))
            if not work:
                continue
            parts = [_filled(part, slots | said, chance) for part in shape.split("¦")]
            text = "".join(parts)
            text = chance.choice((text, text, text[0].upper() + text[1:], text[0].upper() + text[1:], text.lower()))
            spans = [(len("".join(parts[:at])), len("".join(parts[: at + 1]))) for at in range(0, len(parts), 2)]
            items = [
                Item((one,), span, work if one in TARGETED else None, span)
                for one, span in zip(labels, spans, strict=True)
            ]
            if len(items) == 1:
                passage = passage_of(text, NOW)
                is_news = labels[0] in ("done", "cancel", "progress")
                items[0] = items[0]._replace(
                    span=mention(passage, work) if is_news else heart(passage, labels[0]) or spans[0]
                )
            example = Example(text, NOW, life, tuple(items), "framed", 0.5)
            yield from (example, *siblings(example, chance))
            if labels in (["done"], ["cancel"]) and chance.random() < 0.3:
                others = tuple(one for one in life if one != work)
                yield example._replace(life=others, items=(Item(NOTES, (0, 0)),))


def _sections(path: Path) -> tuple[dict[str, list[str]], list[tuple[list[str], str]]]:
    slots: dict[str, list[str]] = {}
    frames, heading = [], ""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("[") or (not frames and heading[:1] != "[" and _SLOT.fullmatch(line)):
            heading = line
        elif heading.startswith("["):
            frames.append((heading[1:-1].split(), line))
        else:
            slots[heading[1:-1]] = [line]
    return slots, frames


def _chosen(frame: str, chance: random.Random) -> str:
    while _CHOICE.search(frame):
        frame = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), frame)
    return frame


def _filled(shape: str, slots: dict[str, list[str]], chance: random.Random) -> str:
    return (
        _SLOT.sub(lambda slot: _filled(_chosen(chance.choice(slots[slot[1]]), chance), slots, chance), shape)
        .replace(" 's", "'s")
        .replace(" 'll", "'ll")
    )


def _fits(shape: str, said: dict[str, list[str]]) -> bool:
    of_work = {
        "title",
        "it",
        "bare",
        "task",
        "verb",
        "verbed",
        "did",
        "awaited",
        "person",
        "routine",
        "called",
        "meeting",
    }
    return of_work.intersection(_SLOT.findall(shape)) <= said.keys()


def _fillers(found: Sequence[Example], language: str) -> dict[str, list[str]]:
    """Short undated tasks: those with a verb, their objects, and those with none."""
    slots: dict[str, list[str]] = {"do": [], "thing": [], "job": []}
    for example in found:
        passage = passage_of(example.text, example.now)
        said = passage.words
        is_plain = example.items[0].labels[0] == "task" and not passage.times and len(said) == len(passage.content)
        if not is_plain or not 0 < len(said) < 7 or len(division.pieces(passage)) > 1:
            continue
        text = example.text if example.text[1:2].isupper() else example.text[0].lower() + example.text[1:]
        if said[0].tag in TASK_VERBS and not said[0].entry.ending and len(said) > 1:
            slots["do"].append(text)
            is_object = said[1].text == "the" or (is_han(said[1].text) and said[-1].tag in lexicon.THINGS)
            slots["thing"] += [text[said[1].start :].removeprefix("一下")] if is_object and len(said) < 5 else []
        elif len(said) < 4 and all(word.tag in ("", "verb-noun", *lexicon.THINGS) for word in said):
            slots["job"].append(text)
    table = lexicon.table(language)
    slots["ware"] = [
        word for word in sorted(table.words) if (entry := table.get(word)) and entry.classes[0] in ("food", "goods")
    ]
    return slots


def _ways_to_name(work: Open, chance: random.Random) -> dict[str, list[str]]:
    title = re.sub(r"[(){}|]", "", work.title)
    found, is_chinese = words(title), has_han(title)
    has_verb = len(found) > 1 and found[0].tag in TASK_VERBS and not found[0].entry.ending and not work.waiting_on
    rest = title[found[1].start :] if has_verb else title
    bare = chance.choice([rest, _shortened(rest, chance)]).removeprefix("the ")
    bare = bare.lower() if chance.random() < 0.6 else bare
    it = bare if is_chinese or chance.random() < 0.5 else f"the {bare}"
    if work.waiting_on:
        return {"awaited": [it], "person": [work.waiting_on]}
    said = {"title": [title], "it": [it], "bare": [bare]} | (
        {"routine": [bare]} if work.repeats and not has_verb else {}
    )
    if not has_verb and any(word.tag == "gathering" for word in found):
        said["meeting"] = [rest]
    if has_verb:
        verb = found[0].text
        said |= {"called": [rest]} if verb in ("call", "ring", "phone") else {}
        past = verb + chance.choice(("了", "了", "好了", "完了", "过了", "掉了")) if is_chinese else _past(verb)
        did = chance.choice((it + past, f"{verb}了{it}", f"{verb}完{it}了")) if is_chinese else f"{past} {it}"
        said |= {"task": [verb + " " * (not is_chinese) + rest], "verb": [verb], "verbed": [past], "did": [did]}
    return said


def _shortened(name: str, chance: random.Random) -> str:
    if has_han(name):
        return chance.choice((name[-2:], name[-4:], name[:4])).strip()
    head = re.split(r" (?:for|to|with|about|on|at|from|re|in|of) ", name)[0].split()
    kept = [word for word in head if word not in ("the", "a", "an", "my", "up", "out", "off")] or head
    return " ".join(kept[-chance.choice((1, 2)) :])


def _past(verb: str) -> str:
    if verb in _PAST:
        return _PAST[verb]
    if re.fullmatch("[^aeiou]*[aeiou][bgmnpt]|submit|cancel", verb):
        return f"{verb}{verb[-1]}ed"
    return re.sub("(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
