import pytest

from aldus_cli.model.errors import InvalidInput, Refused
from tests.support.days import meeting, with_meetings


def task(aldus, title="write the report", **fields):
    number = aldus.capture(title, "commitment", literal=True).commitments[0].id
    return aldus.records.edit(number, **fields)[0].id if fields else number


def placed(aldus, number):
    return [f"{pin.start:%a %H:%M}-{pin.end:%H:%M}" for pin in aldus.records.show(number).placed]


@pytest.mark.parametrize(
    ("when", "minutes", "block", "left"),
    [
        ("2pm", None, "Wed 14:00-16:00", 180),
        ("friday 9am", "45", "Fri 09:00-09:45", 255),
        ("thursday 1-4pm", None, "Thu 13:00-16:00", 120),
        ("tomorrow", 60, "Thu 09:00-10:00", 240),
        ("friday afternoon", "30m", "Fri 14:00-14:30", 270),
        ("tonight", 60, "Wed 18:00-19:00", 240),
        ("saturday 11pm", None, "Sat 23:00-01:00", 180),
        ("明天下午三点", None, "Thu 15:00-17:00", 180),
    ],
)
def test_a_block_is_pinned_where_the_words_say(aldus, when, minutes, block, left):
    number = task(aldus, minutes="5h")
    aldus.capture("lunch with Ana friday 12:00-14:00", "appointment")
    assert aldus.pins.place(number, when, minutes).left_minutes == left
    assert placed(aldus, number) == [block]


def test_placing_again_moves_a_block_unless_there_is_work_for_both(aldus):
    short, long = task(aldus, "call the bank", minutes=20), task(aldus, minutes="4h")
    aldus.pins.place(short, "11am")
    assert len(aldus.pins.place(short, "friday 11am").replaced) == 1
    for when in ("thursday 9am", "2pm", "3pm"):
        aldus.pins.place(long, when)
    assert (placed(aldus, short), placed(aldus, long)) == (["Fri 11:00-11:20"], ["Wed 15:00-17:00", "Thu 09:00-11:00"])
    aldus.pins.unplace(long, "thursday")
    assert placed(aldus, long) == ["Wed 15:00-17:00"]


def test_every_clash_is_said_and_the_block_stays(cli):
    with_meetings(cli, meeting("Design review", "1400", "1430"))
    report, other = cli.commit("write the report", "--minutes", "5h", "--deadline", "3pm"), cli.commit("tune the piano")
    cli("place", other, "14:30")
    cli.commit("ring the school", "--window", "15:00")
    cli("capture", "--kind", "appointment", "dentist at 15:30")
    cli("away", "today 4pm to 5pm")
    out = cli("place", "report", "2pm", "--minutes", "3h").out
    for title in ("Design review", "tune the piano", "ring the school", "dentist", "Away"):
        assert f"It clashes with “{title}”" in out
    assert "It ends after the deadline, Wed 11 Mar 15:00." in out and "Aldus plans the other 2h." in out
    assert "Wed 11 Mar 14:00–17:00" in cli("show", report).out
    assert "clashes; you placed it here" in cli("today", "--all").out
    assert not [note for note in cli.json("place", report, "5pm")["notes"] if "clashes" in note]


@pytest.mark.parametrize(
    ("when", "minutes", "message"),
    [
        ("today 9am", None, "past"),
        ("yesterday", None, "past"),
        ("2-4pm", 30, "two lengths"),
        ("2pm", "20h", "at most 16 hours"),
        ("2pm", "0", "length of time"),
        ("2030-01-01 10:00", None, "a year ahead"),
        ("tomorrow", "12h", "no free 12h"),
        ("whenever", None, "Cannot read"),
    ],
)
def test_a_block_that_cannot_be_is_refused_and_changes_nothing(aldus, when, minutes, message):
    number = task(aldus)
    before = aldus.history.log()
    with pytest.raises((InvalidInput, Refused), match=message):
        aldus.pins.place(number, when, minutes)
    assert aldus.history.log() == before


def test_only_the_users_own_open_work_is_placed(aldus):
    whole, waiting, done = task(aldus), task(aldus, "get the quote"), task(aldus, "post the form")
    aldus.steps.add(whole, steps=["outline 1h", "draft 2h"])
    aldus.deferring.wait(waiting, on="Dana")
    aldus.work.done(done)
    refused = {
        aldus.steps.add(task(aldus, "do the shopping"), steps=["milk"])[-1].id: "item of a list",
        whole: "in steps",
        waiting: "waits on someone",
        done: "already completed",
        task(aldus, "ring the school", window="3pm"): "time of its own",
        task(aldus, "take the pills", kind="reminder"): "reminder",
    }
    for number, message in refused.items():
        with pytest.raises(Refused, match=message):
            aldus.pins.place(number, "4pm")
    with pytest.raises(Refused, match="no block"):
        aldus.pins.unplace(whole)


def test_a_pin_is_undone_and_goes_with_its_task_and_with_time(aldus, clock):
    number = task(aldus)
    aldus.pins.place(number, "2pm", 60)
    assert (aldus.history.log()[0].summary.lower().split()[1], aldus.history.log()[0].reason) == (
        "placed",
        "Wed 11 Mar 14:00–15:00",
    )
    for change in (aldus.pins.unplace, aldus.work.done, lambda one: aldus.deferring.move(one, when="friday")):
        change(number)
        assert placed(aldus, number) == []
        aldus.history.undo()
        assert placed(aldus, number) == ["Wed 14:00-15:00"]
    clock.set("2026-03-11T15:00")
    assert placed(aldus, number) == []


@pytest.mark.parametrize(
    ("command", "stays"),
    [
        (("move", 1, "friday"), False),
        (("move", 1, "thursday"), True),
        (("move", 1, "thursday 3pm"), False),
        (("move", 1, "friday", "--deadline"), True),
        (("snooze", 1, "friday"), False),
        (("snooze", 1, "thursday"), True),
        (("edit", 1, "--window", "next week"), False),
        (("edit", 1, "--window", "none"), True),
    ],
)
def test_a_later_word_on_when_wins_over_a_pin(cli, command, stays):
    cli("place", cli.commit("write the report"), "thursday 10am")
    assert ("no longer placed" not in cli(*command).err, bool(cli.json("show", 1)["placed"])) == (stays, stays)


def test_a_pin_wakes_its_task_and_stretches_its_window(aldus):
    number = task(aldus, window="today")
    aldus.deferring.snooze(number, until="next monday")
    after = aldus.pins.place(number, "friday 10am").commitment
    assert [str(one) for one in (after.window_start, after.window_end, after.snoozed_until)] == [
        "2026-03-11",
        "2026-03-13",
        "2026-03-13",
    ]


def test_a_pin_is_exported_with_its_task_and_forgotten_with_it(cli, aldus, tmp_path):
    number = task(aldus)
    aldus.pins.place(number, "friday 10am", 60)
    aldus.exchange.export_file(tmp_path / "all.json")
    cli.env["ALDUS_HOME"] = str(tmp_path / "other")
    task_there = cli.commit("tune the piano")
    cli("import", tmp_path / "all.json")
    [imported] = set(cli.ids("list")) - {task_there}
    assert [pin["start"][:16] for pin in cli.json("show", imported)["placed"]] == ["2026-03-13T10:00"]
    action = aldus.gate.forget(number)
    while action.status == "waiting":
        action = aldus.gate.approve(action.ref)
    aldus.exchange.export_file(tmp_path / "after.json")
    assert ["2026-03-13T09:00" in (tmp_path / name).read_text() for name in ("all.json", "after.json")] == [True, False]


def test_an_assistant_proposes_two_clock_times_that_do_not_drift(aldus, clock):
    number, hidden = task(aldus, minutes="3h"), task(aldus, "see the lawyer", private=True)
    aldus.trust.set_ceiling(1)
    agent = aldus.acting_as("assistant")
    action = agent.propose("place", number, when="tomorrow morning", minutes=90, reason="asked")
    assert (action.changes, placed(aldus, number)) == (("block: Thu 12 Mar 09:00–10:30",), [])
    clock.set("2026-03-12T08:00")
    aldus.gate.approve(action.ref)
    assert placed(aldus, number) == ["Thu 09:00-10:30"]
    aldus.gate.approve(agent.propose("unplace", number, reason="asked").ref)
    assert placed(aldus, number) == []
    with pytest.raises(Exception, match=f"no record {hidden}"):
        agent.propose("place", hidden, when="2pm", reason="asked")
