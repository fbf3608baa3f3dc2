from datetime import timedelta

from aldus_cli.features.capture.capture import context_of
from aldus_cli.model.records import Actor
from aldus_cli.store import open_work
from aldus_cli.store.inputs import Input


def give(aldus, title, **fields):
    number = aldus.capture(title, kind="commitment", literal=True).commitments[0].id
    return aldus.records.edit(number, **fields)[0].id if fields else number


def life(aldus, actor=Actor.USER, at=None):
    return context_of(aldus._ws, Input("", at or aldus._ws.now(), actor)).life


def titles(found):
    return [one.title for one in found]


def test_only_the_users_words_are_read_against_their_work(aldus):
    give(aldus, "Pay the rent")
    assert titles(life(aldus).work_like("anything")) == ["Pay the rent"]
    assert not any(life(aldus, actor).work_like("paid the rent") for actor in set(Actor) - {Actor.USER})


def test_a_long_list_is_narrowed_to_what_shares_the_words(aldus, monkeypatch):
    monkeypatch.setattr(open_work, "SHORT_LIST", 2)
    for title in ("Pay the rent", "Phone the vet", "交电费", "Water the plants"):
        give(aldus, title)
    aldus.deferring.wait(give(aldus, "Figures"), on="Priya")
    aldus.work.done(give(aldus, "Pay the window cleaner"))
    found = {
        text: titles(life(aldus).work_like(text)) for text in ("paid it", "rang them", "电费缴了", "priya replied")
    }
    assert list(found.values()) == [["Pay the rent"], ["Phone the vet"], ["交电费"], ["Figures"]]


def test_what_came_after_a_text_was_typed_is_not_in_its_life(aldus, clock):
    give(aldus, "Pay the rent")
    typed = clock.now
    clock.now += timedelta(days=2)
    give(aldus, "Pay the gas bill")
    assert titles(life(aldus, at=typed).work_like("paid")) == ["Pay the rent"]


def test_what_is_set_for_a_day(aldus, clock):
    give(aldus, "Set", window="today")
    give(aldus, "Due", deadline="today")
    give(aldus, "Later", window="tomorrow")
    assert titles(life(aldus).set_for(clock.now.date(), clock.now.date())) == ["Set", "Due"]
