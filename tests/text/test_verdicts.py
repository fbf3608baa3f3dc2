import random
from datetime import UTC, date, datetime

import pytest

from aldus_cli.model.records import CommitmentKind
from aldus_cli.model.times import Conventions
from aldus_cli.text.reader import read
from aldus_cli.text.reader.matching import closest
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.verdicts import divided
from aldus_cli.text.reading import Context, Life, Open
from eval import examples, frames
from eval.labels import CORPUS
from eval.situations import files

NOW = datetime(2026, 3, 11, 10, tzinfo=UTC)
WORK = (
    Open(1, "Renew the parking permit"),
    Open(2, "Write the kiln manual", deadline=date(2026, 3, 20), minutes=180),
    Open(3, "Glaze samples", CommitmentKind.WAIT, waiting_on="Odile"),
    Open(4, "Shopping list"),
    Open(5, "交暖气费"),
    Open(6, "写展览方案", deadline=date(2026, 3, 20)),
)


class Holding(Life):
    def __init__(self, *work):
        self.work = work

    def work_like(self, text):
        return self.work


def verdicts(text, *work):
    context = Context(NOW, Conventions(), life=Holding(*work))
    return [verdict for _, verdict in divided(Passage.of(text, 0, len(text), context), context)]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("renewed the parking permit, what a queue", [("done", 1)]),
        ("Odile sent the glaze samples", [("done", 3)]),
        ("kiln manual is due the 27th now", [("move", 2)]),
        ("spent 2 hours on the kiln manual", [("worked", 2)]),
        ("add lentils and rice to the shopping list", [("steps", 4)]),
        ("permit renewed, now wash the van", [("done", 1), ("task", None)]),
        ("haven't started the kiln manual", [("thought", None)]),
        ("after the kiln manual is done, order more clay", [("task", None)]),
        ("Bruno will send the price list by Friday", [("wait", None)]),
        ("I'm off on Friday", [("away", None)]),
        ("Bruno is off on Friday", [("thought", None)]),
        ("push everything to tomorrow", [("move_all", None)]),
        ("暖气费交了", [("done", 5)]),
        ("展览方案改到下周一", [("move", 6)]),
        ("展览方案还没动", [("thought", None)]),
    ],
)
def test_a_text_is_read_against_open_work(text, meant):
    found = verdicts(text, *WORK)
    assert [(one.intent, one.target and one.target.id) for one in found] == meant
    assert not any(one.rivals for one in found)


def test_news_of_nothing_open_is_a_thought():
    assert [one.intent for one in verdicts("renewed the parking permit", *WORK[1:])] == ["thought"]


@pytest.mark.parametrize("text", ["zeppelin 改到 tomorrow", "push the zeppelin to tomorrow"])
def test_moving_what_is_not_open_moves_nothing_else(text):
    assert [one.intent for one in verdicts(text, *WORK)] in (["thought"], ["task"])


def test_two_that_fit_alike_are_rivals():
    twins = Open(1, "Send the spring invoice"), Open(2, "Send the summer invoice")
    assert set(verdicts("sent the invoice", *twins)[0].rivals) == set(twins)
    [clear] = verdicts("sent the summer invoice", *twins)
    assert (clear.target, clear.rivals) == (twins[1], ())
    assert closest("the invoice", Holding(*twins)) is None


@pytest.mark.parametrize("text", ["what's due this week?", "明天有什么安排"])
def test_a_question_about_ones_work_is_asked_and_not_filed(text):
    reading = read(text, Context(NOW, Conventions()))
    assert (reading.asks, reading.parts) == (text, ())


@pytest.mark.parametrize("language", ["en", "zh"])
def test_frames_leave_no_slot_unfilled(language, monkeypatch):
    monkeypatch.setattr(frames, "USES", 1)
    found = [example for path in files(["tune", "train"])[:40] for example in examples.of_life(path)]
    made = list(frames.of_frames(CORPUS / "frames" / f"{language}.txt", found, random.Random(0)))
    assert len(made) > 200
    assert [example.text for example in made if set("{}|¦") & set(example.text)] == []
