import re


def test_now_follows_dates_then_importance(cli):
    cli.commit("Sort the photos")
    cli.commit("Back up the laptop", "--importance", "high")
    cli.commit("Post the form", "--deadline", "tomorrow")
    cli.commit("Pack for the trip", "--window", "next month", "--importance", "5")
    order = []
    while commitment := cli.json("now")["commitment"]:
        order.append(commitment["id"])
        cli("done", commitment["id"])
    assert order == [3, 2, 1, 4]


def test_a_missed_deadline_is_a_risk_only_once_its_day_is_over(cli):
    cli.commit("Post the form", "--deadline", "today")
    assert cli.at("2026-03-11T23:00").json("today")["risks"] == []
    [risk] = cli.at("2026-03-12T00:00").json("today")["risks"]
    assert risk["commitment"]["status"] == "risk"
    assert "Wed 11 Mar" in risk["reason"]
    assert "overdue" not in cli("today").out.lower()


def test_a_clock_time_is_on_the_timeline(cli):
    cli.commit("See the dentist", "--window", "today 14:10", "--minutes", "45")
    [entry] = cli.json("today")["timeline"]
    assert (entry["start"], entry["end"]) == ("2026-03-11T14:10:00+01:00", "2026-03-11T14:55:00+01:00")


def test_today_fits_a_screen_and_counts_what_it_left_out(aldus, sh):
    for count in range(60):
        aldus.capture(f"Label box {count}", "commitment")
    aldus.records.edit(*range(1, 21), deadline="2026-03-01")
    everything = sh("today", "--all").out
    for text, height in ((sh("today").out, 24), (sh.screen("today"), 24), (sh.screen("today", size=(40, 100)), 40)):
        assert height - 6 <= len(text.splitlines()) < height
        left_out = sum(map(int, re.findall(r"and (\d+) more", text)))
        assert text.count("Label box") + left_out == everything.count("Label box")
