import pytest


def test_verbs_take_several_ids_and_all_or_none(cli):
    for title in ("Sand the door", "Oil the hinge", "Sweep up", "Wash the brush"):
        cli.commit(title)
    assert "no record 9" in cli.error("done", 1, 9)
    assert cli.ids("list") == [1, 2, 3, 4]
    cli("done", "1-2")
    cli("cancel", "3,4")
    assert [c["status"] for c in cli.json("list", "--all")] == ["completed"] * 2 + ["cancelled"] * 2
    assert "already completed" in cli.error("done", 1)
    cli("reopen", 1, 3)
    assert cli.ids("list") == [1, 3]
    assert "already open" in cli.error("reopen", 1)


def test_time_worked_adds_up_across_spells(cli):
    cli.commit("Sand the door")
    cli.commit("Oil the hinge")
    cli("start", 1)
    assert "Stopped" in cli.at("2026-03-11T10:25")("start", 2).out
    cli.at("2026-03-11T10:30")("stop")
    cli.at("2026-03-11T11:00")("start", 1)
    assert cli.json("now")["commitment"]["id"] == 1
    cli.at("2026-03-11T11:15")("done", 1)
    cli.at("2026-03-11T17:00")
    assert [cli.json("show", id)["worked_minutes"] for id in (1, 2)] == [40, 5]
    assert "Nothing is started" in cli.error("stop")


def test_time_worked_is_right_across_a_clock_change_and_a_clock_set_back(cli):
    cli.commit("Sand the door")
    cli.at("2026-03-29T01:30")("start", 1)
    cli.at("2026-03-29T03:30")("stop")
    cli("start", 1)
    cli.at("2026-03-28T09:00")("stop")
    assert cli.json("show", 1)["worked_minutes"] == 60


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--deadline", "friday 3pm"], {"deadline": "2026-03-13T15:00:00+01:00"}),
        (["--deadline", "next week"], {"deadline": "2026-03-22"}),
        (["--deadline", "2026-07-01T09:30"], {"deadline": "2026-07-01T09:30:00+02:00"}),
        (["--window", "next week"], {"window_start": "2026-03-16", "window_end": "2026-03-22"}),
        (["--window", "tomorrow"], {"window_start": "2026-03-12", "window_end": "2026-03-12"}),
        (["--window", "tomorrow 9am"], {"window_start": "2026-03-12T09:00:00+01:00", "window_end": None}),
        (["--minutes", "1h30", "--importance", "high"], {"minutes": 90, "importance": 4}),
        (["--tag", "#DIY", "--tag", "a,b"], {"tags": ["a", "b", "diy"]}),
        (["--title", "Call May by Friday"], {"title": "Call May by Friday", "deadline": None}),
    ],
)
def test_flags_are_read_as_in_capture(cli, flags, expected):
    shown = cli.json("show", cli.commit("Sand the door", *flags))
    assert {name: shown[name] for name in expected} == expected


@pytest.mark.parametrize(
    "flags",
    [["--deadline", "blursday"], ["--deadline", "feb 30"], ["--minutes", "0"], ["--importance", "9"], ["--title", " "]],
)
def test_a_bad_value_changes_nothing(cli, flags):
    cli.commit("Sand the door")
    cli.error("edit", 1, "--project", "house", *flags, code=2)
    assert (cli.json("project"), len(cli.json("log"))) == ([], 1)


def test_a_day_stays_a_day_and_an_instant_follows_the_zone(cli):
    cli.commit("Sand the door", "--deadline", "friday", "--window", "thursday 3pm")
    cli.env["TZ"] = "America/New_York"
    shown = cli.json("show", 1)
    assert (shown["deadline"], shown["window_start"]) == ("2026-03-13", "2026-03-12T10:00:00-04:00")


def test_notes_are_dated(cli):
    cli.commit("Sand the door")
    cli.at("2026-03-12T08:15")("note", 1, "it", "was", "-5", "in", "the", "shed")
    assert cli.json("show", 1)["notes"] == [{"at": "2026-03-12T08:15:00+01:00", "text": "it was -5 in the shed"}]


def test_a_deleted_record_says_how_to_get_it_back(cli):
    cli.commit("Sand the door")
    cli("delete", 1)
    assert cli.json("list", "--all") == []
    assert "was deleted" in cli.error("show", 1)
    assert cli.json("log", 1)[0]["verb"] == "deleted"


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ([], [2, 1, 3]),
        (["+house"], [2, 1]),
        (["+house", "#diy"], [1]),
        (["--project", "HOUSE", "--project", "work"], [2, 1, 3]),
        (["--tag", "diy", "door"], [1]),
        (["DOOR"], [1, 3]),
        (["100%"], [3]),
        (["status:done"], [4]),
        (["--all", "project:none"], [4]),
        (["--from", "friday", "--to", "friday"], [1]),
        (["on:tomorrow"], [2]),
        (["due:next week"], [1]),
        (["status:completed", "on:today"], [4]),
    ],
)
def test_filters_combine(cli, terms, expected):
    cli.commit("Sand the door", "--project", "house", "--tag", "diy", "--deadline", "friday")
    cli.commit("Oil the hinge", "--project", "house", "--window", "tomorrow")
    cli.commit("Door survey 100%", "--project", "work")
    cli("done", cli.commit("Sweep up"))
    assert cli.ids("list", *terms) == expected


def test_a_filter_that_cannot_match_says_why(cli):
    assert "no project “hose”" in cli.error("list", "+hose")
    assert "not a status" in cli.error("list", "status:late", code=2)
