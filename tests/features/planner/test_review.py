import pytest


@pytest.fixture
def evening(cli):
    cli.commit("Draft the plan", "--window", "today", "--minutes", "60")
    for title in ("Post the parcel", "Sand the door", "Oil the hinge", "Paint the fence"):
        cli.commit(title, "--window", "today", "--minutes", "30")
    cli.commit("Water the ferns", "--repeat", "every day", "--minutes", "30")
    cli.commit("Book the hall", "--window", "friday")
    cli("today")
    cli("start", 1)
    cli.at("2026-03-11T11:30")("done", 1)
    return cli.at("2026-03-11T18:30")


def test_a_day_is_held_against_its_plan(evening):
    for now, period in (("11T18:30", "today"), ("12T08:00", "yesterday"), ("13T08:00", "wednesday")):
        review = evening.at(f"2026-03-{now}").json("review", period)
        assert (review["first"], review["last"], [one["id"] for one in review["done"]]) == (*["2026-03-11"] * 2, [1])
        [longest, *_] = review["time"]
        assert (longest["commitment"]["id"], longest["planned_minutes"], longest["worked_minutes"]) == (1, 60, 90)
        # The next day, the repeat has gone on to its next occurrence.
        assert [one["id"] for one in review["leftovers"]] == [2, 3, 4, 5, *[6] * (period == "today")]
    assert "aldus move 2 tomorrow" in evening("review").out


def test_each_leftover_takes_one_key(evening, sh):
    steps = [("1/5", "x"), ("2/5", "u"), ("1/5", "d"), ("2/5", "p"), ("day?", "blue\r"), ("2/5", "p")]
    steps += [("day?", "friday\r"), ("3/5", "n"), ("4/5", "l"), ("5/5", "x")]
    with sh.at("2026-03-11T18:30").terminal("review", "today") as child:
        for shown, keys in steps:
            child.expect_exact(shown)
            child.send(keys)
        child.expect_exact("Settled 4 of 5")
    left = {one["title"]: one["window_start"][5:] for one in evening.json("list")}
    assert left == {
        "Sand the door": "03-13",
        "Oil the hinge": "03-16",
        "Paint the fence": "03-11",
        "Water the ferns": "03-12",
        "Book the hall": "03-13",
    }
    evening("undo")
    assert evening.json("show", 6)["closed_at"] is None


def test_the_morning_notice_names_what_is_at_risk_but_nothing_private(cli):
    cli("config", "set", "notify_command", "true")
    cli.commit("Write the secret report", "--deadline", "friday", "--minutes", "40h", "--private")
    [notice] = cli.at("2026-03-12T07:00").json("tick")["reminders"]
    load, first, trouble = notice.split("\n")
    assert load.startswith("Today: 1 task")
    assert (first, trouble) == ("First: private commitment 1", "At risk: private commitment 1")
