from tests.support.days import slots


def fill(aldus, count):
    for number in range(count):
        aldus.capture(f"Label box {number + 100}", "commitment")


def test_five_a_day_and_finishing_them_adds_no_more(aldus, cli):
    fill(aldus, 12)
    assert list(slots(cli.json("today"))) == [1, 2, 3, 4, 5]
    cli("done", 1, 2)
    assert list(slots(cli.json("plan"))) == [3, 4, 5]
    assert len(slots(cli.at("2026-03-12T09:00").json("today"))) == 5


def test_ten_once_the_user_adds_one(aldus, cli):
    fill(aldus, 14)
    cli("today")
    cli("move", 14, "today")
    assert set(slots(cli.json("today"))) == {*range(1, 11), 14}


def test_dated_work_is_not_held_back(aldus, cli):
    fill(aldus, 8)
    aldus.records.edit(*range(1, 9), deadline="2026-06-01")
    assert len(slots(cli.json("today"))) == 8


def paused(aldus, cli):
    fill(aldus, 2)
    cli("today")
    cli.at("2026-03-12T09:00")
    cli.commit("Sort the photos")
    cli.commit("Post the form", "--deadline", "friday")
    day = cli.json("today")
    assert set(slots(day)) == {1, 2, 4}
    assert "No more is added" in day["notes"][0]


def test_a_completion_lifts_the_pause(aldus, cli):
    paused(aldus, cli)
    cli("done", 4)
    day = cli.json("today")
    assert (set(slots(day)), day["notes"]) == ({1, 2, 3}, [])


def test_the_users_plan_lifts_the_pause_and_a_tick_does_not(aldus, cli):
    paused(aldus, cli)
    cli("tick")
    assert 3 not in slots(cli.json("today"))
    cli("plan")
    assert 3 in slots(cli.json("today"))


def test_a_missed_occurrence_is_dated_work(aldus, cli):
    cli("capture", "water the ferns every Wednesday")
    fill(aldus, 1)
    cli("today")
    day = cli.at("2026-03-13T09:00").json("today")
    assert (list(slots(day)), "No more is added" in day["notes"][0]) == ([1, 2], True)


def test_an_hour_or_a_weekend_is_not_a_working_day(aldus, cli):
    fill(aldus, 2)
    cli.at("2026-03-13T17:00")("today")
    cli.at("2026-03-16T09:00").commit("Sort the photos")
    assert set(slots(cli.json("today"))) == {1, 2, 3}
