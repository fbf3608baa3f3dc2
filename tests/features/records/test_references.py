"""Words in place of an id, and a filter in place of many."""

import pytest

from aldus_cli.model.errors import Ambiguous, InvalidInput, NotFound, Refused
from aldus_cli.text.references import Reference

TITLES = [
    "File the tax return", "Book a taxi", "Dentist", "Pay the dentist's bill", "Call mum", "Plan B for the launch",
    "Turn off the heating", "Email Danielle", "Café opening", "Follow-up with HR", "Buy batteries", "Don't renew gym",
    "Move the desk to the attic", "给妈妈打电话", "写税务报告", "交下个月房租", "Review Q3预算",
    "Fix bug 1234", "Buy 🎂",
]  # fmt: skip
NAMED = {
    "tax": ["File the tax return"], "RETURN taxes": ["File the tax return"], "my tax return": ["File the tax return"],
    "dentist": ["Dentist"], "paid dentist": ["Pay the dentist's bill"], "phone mom": ["Call mum"],
    "follow up": ["Follow-up with HR"], "battery": ["Buy batteries"], "don't renew": ["Don't renew gym"],
    "打电话给妈妈": ["给妈妈打电话"], "交房租": ["交下个月房租"], "预算 q3": ["Review Q3预算"],
    "🎂": ["Buy 🎂"], "buy": ["Buy batteries", "Buy 🎂"], "cafe": ["Café opening"], "bug 1234": ["Fix bug 1234"],
    **{words: [] for words in ("dent", "Daniel", "plan a", "turn on heating", "schedule", "attic to desk")},
    "报税": [], "bug 123": [],
}  # fmt: skip


def test_what_words_name():
    titles = dict(enumerate(TITLES))
    assert {words: [titles[key] for key in Reference(words).best(titles)] for words in NAMED} == NAMED


def test_one_match_acts_and_several_are_listed(cli, aldus):
    filed, paid = cli.commit("File the tax return"), cli.commit("Pay the car tax")
    before = aldus.history.log()
    refused = cli("done", "tax", code=1)
    assert f"{filed}  File the tax return" in refused.err and f"{paid}  Pay the car tax" in refused.err
    assert f"Did you mean {filed}, " in cli.error("done", "tax", "retrun")
    assert aldus.history.log() == before
    assert "File the tax return" in cli("done", "tax", "return").out
    assert f"There is {filed}, " in cli.error("done", "tax", "return")
    assert (cli.json("show", "tax")["id"], cli.json("show", "return")["id"]) == (paid, filed)
    assert cli.ids("reopen", "tax") == [filed]
    with pytest.raises(Ambiguous) as error:
        aldus.records.named("tax")
    assert {number for number, _ in error.value.matches} == {filed, paid}


def test_a_title_is_told_from_the_time_after_it(cli):
    room, _, year = map(cli.commit, ("Book room 4", "Book room 5", "2025 accounts"))
    report = cli.commit("The report", "--title", "Monday report")
    for typed, number, start in [
        ("room 4 friday", room, "2026-03-13"),
        ("room 4 15 april", room, "2026-04-15"),
        ("2025 accounts to friday 3 pm", year, "2026-03-13T15:00"),
        ("monday report tomorrow", report, "2026-03-12"),
    ]:
        [moved] = cli.json("move", *typed.split())
        assert (moved["id"], moved["window_start"][:16]) == (number, start)
    assert "Cannot read “blah”" in cli.error("move", "report", "blah", code=2)


def test_each_command_looks_among_its_own_records(cli, aldus):
    task, other = cli.commit("Price the annex"), cli.commit("Sign the lease")
    thought = aldus.capture("The annex could be a studio", "thought").thoughts[0].id
    memory = aldus.memories.add("The annex key is with Dana").id
    assert cli.ids("thought", "explore", "annex") == [thought]
    assert cli.ids("memory", "pin", "annex") == [memory]
    assert cli.ids("edit", "annex", "--minutes", "20") == [task]
    assert cli.json("block", "lease", "--on", "the annex")[0]["blocked_by"] == [task]
    assert cli.json("note", "sign lease", "ask", "Dana")["id"] == other
    assert "matches 3 records" in cli("delete", "annex", code=1).err
    for words, number in (("studio", thought), ("key", memory), ("lease", other)):
        for flag, private in (("--private", True), ("--no-private", False)):
            assert [(one["id"], one["private"]) for one in cli.json("edit", words, flag)] == [(number, private)]


def test_an_assistant_neither_matches_nor_learns_of_what_is_hidden(cli, aldus):
    seen, hidden = cli.commit("Call the clinic"), cli.commit("Clinic biopsy results", "--private")
    aldus.memories.add("My clinic is in Leeds")
    agent = aldus.acting_as("assistant")
    assert agent.records.named("clinic", among="any").id == seen
    for words in ("biopsy", "biopsi", "leeds"):
        with pytest.raises(NotFound, match=r"”\. `aldus list`"):
            agent.records.named(words, among="any")
    for parent in (hidden, "biopsy"):
        with pytest.raises(NotFound):
            agent.records.find(f"parent:{parent}")
    assert [*agent.propose("complete", where=["clinic"], reason="done").targets] == [seen]


def test_a_filter_acts_as_one_change(cli, aldus):
    roof = cli.commit("Mend the roof", "--project", "big house", "--deadline", "friday 3pm")
    gate, _ = cli.commit("Oil mum's gate", "--project", "big house"), cli.commit("Ring Dana", "--deadline", "1 may")
    before = cli.json("list", "--all")
    for command in (["done"], ["cancel"], ["move", "thursday"], ["snooze", "thursday"], ["edit", "--tag", "diy"]):
        changed = cli(*command, "--where", "+'big house'")
        assert "Mend the roof" in changed.out and "Dana" not in changed.out and "matched 2" in changed.err
        assert cli.json("list", "--all") != before
        cli("undo")
        assert cli.json("list", "--all") == before
    assert cli.ids("snooze", "--where", "due:next friday or mum's", "thursday") == [roof, gate]
    assert cli.ids("snooze", "--where", "-diy", "none") == [roof, gate]


def test_a_doubtful_filter_changes_nothing(cli, aldus):
    cli.commit("Water the plants", "--repeat", "every monday")
    cli.commit("Water the lawn")
    before = aldus.history.log()
    for words in (["--where", ""], ["--where", "( )"], ["--where", "project:"], ["--where", "water", "lawn"], []):
        cli.error("done", *words, code=2)
    assert "Nothing open matches" in cli.error("cancel", "--where", "roses")
    with pytest.raises(InvalidInput):
        aldus.where.edit("water", title="Same")
    with pytest.raises(Refused, match="does not repeat"):
        aldus.where.edit("water", minutes=5, scope="series")
    assert aldus.history.log() == before


def test_a_new_day_for_a_deadline_keeps_its_hour_but_not_in_a_form(cli, aldus):
    number = cli.commit("Send the bid", "--deadline", "friday 5pm")
    assert cli.json("edit", number, "--deadline", "monday")[0]["deadline"] == "2026-03-16T17:00:00+01:00"
    assert cli.json("edit", number, "--deadline", "1 april")[0]["deadline"] == "2026-04-01T17:00:00+02:00"
    assert str(aldus.records.apply_form(aldus.records.get(number), {"deadline": "2026-04-01"}).deadline) == "2026-04-01"
