"""What `today`, `day` and `week` print, and what a change says of the deadlines that it endangers."""

import re
import sys

import pytest
from rich.cells import cell_len

from tests.support.days import meeting, slots, with_meetings


def add(aldus, title, **fields):
    number = aldus.capture(title, "commitment", literal=True).commitments[0].id
    return aldus.records.edit(number, **fields)[0].id if fields else number


def parts(card):
    """The text under each heading."""
    return {part.split("\n")[0]: part for part in card.split("\n\n")}


@pytest.fixture
def busy(aldus, cli):
    with_meetings(cli, meeting("Design review", "1000", "1200"), meeting("Offsite", "1500", "1800"))
    add(aldus, "see the dentist", kind="appointment", window="today 13:30-14:15", travel=15)
    add(aldus, "rebuild the pricing sheet", window="today", minutes="9h", hours="work")
    add(aldus, "take the pills", kind="reminder", window="today")
    add(aldus, "paint the fence", window="next week")
    add(aldus, "整理去年所有的发票和收据并且交给会计师事务所的王老师", deadline="2026-03-01")
    aldus.work.done(add(aldus, "post the form"))


def test_the_card_has_each_part_in_its_order(busy, cli):
    found = parts(cli("today", "--all").out)
    assert [*found][1:] == ["No room today", "Now", "Timeline", "Any time", "Risks", "Done", "Later"]
    assert re.search(r"rebuild the pricing sheet\n.*\n.*aldus move 2", found["No room today"])
    assert re.search(r"(?si)12:\d\d–\S+ +lunch.*13:15–13:30 +travel there\n.*see the dentist", found["Timeline"])
    assert "post the form" in found["Done"] and "paint the fence" in found["Later"]
    assert [*parts(cli("plan", "--all").out)][1] == "No room today"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_day_and_the_week_fit_a_narrow_screen(busy, sh, language):
    sh("config", "set", "language", language)
    for command in ("today", "week"):
        lines = re.sub(r"\x1b\[\d+m", "", sh.screen(command, size=(32, 60))).splitlines()
        assert max(map(cell_len, lines)) <= 60 and len(lines) < 32
        assert "rebuild the pricing sheet" in "".join(lines)


def test_only_the_first_risks_speak(aldus, cli):
    for count in range(7):
        add(aldus, f"send invoice {count}", deadline="2026-03-01", kind="task")
    risks = parts(cli("week").out)["Risks"]
    assert (risks.count("send invoice"), "and 4 more: aldus week --all" in risks) == (3, True)
    assert parts(cli("week", "--all").out)["Risks"].count("send invoice") == 7


def test_a_pin_is_in_its_day_and_other_work_flows_round_it(aldus, cli):
    report, other = (
        add(aldus, "write the report", minutes="3h"),
        add(aldus, "fix the build", window="friday", minutes=90),
    )
    cli("place", report, "friday 9:30", "--minutes", "60")
    friday = slots(cli.json("day", "friday"))
    assert "09:30-10:30" in friday[report] and all(span >= "10:30" or span[6:] <= "09:30" for span in friday[other])
    card = cli("day", "friday").out
    assert card.startswith("Fri 13 Mar") and "09:30–10:30" in card and "Now" not in parts(card)
    assert cli.json("day", "today") == cli.json("today")


def test_undo_gives_the_day_back(aldus, cli):
    first, _ = add(aldus, "write the report", minutes=60), add(aldus, "fix the build", minutes=60)
    before = slots(cli.json("today"))
    cli("place", first, "3pm")
    assert slots(cli.json("today"))[first] == ["15:00-16:00"]
    cli("undo")
    assert slots(cli.json("today")) == before


def test_a_week_shows_what_is_on_each_day(aldus, cli):
    add(aldus, "see the dentist", kind="appointment", window="2026-03-17 14:00", travel=15)
    add(aldus, "send the tender", deadline="2026-03-19", minutes=60)
    out = cli("week", "next week").out
    assert out.startswith("Mon 16 Mar") and out.count("see the dentist") == 1
    assert re.search(r"Tue 17 Mar.*\n  14:00 see the dentist \[1\]", out)
    assert re.search(r"Thu 19 Mar.*\n  due: send the tender \[2\]", out)
    assert "Cannot read" in cli.error("day", "whenever", code=2)


def test_an_assistant_sees_no_private_word_on_another_day(aldus):
    add(aldus, "see the oncologist", kind="appointment", window="friday 10:00", private=True)
    aldus.pins.place(add(aldus, "draft the will", private=True), "friday 2pm")
    add(aldus, "fix the build", window="friday")
    agent = aldus.acting_as("assistant")
    for seen in (agent.planner.day("friday"), agent.planner.week(when="tomorrow")):
        text = str(seen.to_dict())
        assert ("fix the build" in text, "oncologist" in text, "the will" in text) == (True, False, False)


@pytest.mark.parametrize(
    "change",
    [
        ("away", "today to tomorrow"),
        ("capture", "--kind", "away", "today to tomorrow"),
        ("edit", 1, "--minutes", "40h"),
        ("edit", 1, "--deadline", "11am"),
        ("edit", "--where", "tender", "--minutes", "40h"),
        ("move", 1, "--deadline", "11am"),
        ("place", 2, "tomorrow 7am", "--minutes", "16h"),
    ],
)
def test_a_change_that_endangers_a_deadline_says_so_once(aldus, cli, change):
    add(aldus, "write the tender", deadline="tomorrow", minutes="9h", hours="work")
    add(aldus, "clear the loft")
    assert "1 “write the tender” is at risk" in cli(*change).out
    assert "risk" not in cli("capture", "--as", "commitment", "ring the bank next week").out


def test_a_receipts_notes_name_the_risk(aldus, cli):
    [note] = cli.json("capture", "--as", "commitment", "write the tender by tomorrow, takes 40 hours")["notes"]
    assert note.startswith("1 “write the tender” is at risk") and "40h" in note
    assert cli("edit", 1, "--minutes", "30h", "--json").err.startswith("1 “write the tender” is still at risk")
    assert "risk" not in cli("edit", 1, "--minutes", "1h").out.partition("1h")[2]


def test_a_change_with_no_date_or_length_does_not_weigh_the_deadlines(aldus, cli, monkeypatch):
    add(aldus, "write the tender", deadline="tomorrow")
    monkeypatch.setitem(sys.modules, "aldus_cli.features.planner.plan", None)
    cli("capture", "--as", "commitment", "buy stamps")
    cli("edit", 1, "--tag", "bids")


def test_a_busy_day_keeps_its_whole_timeline_and_overflow(aldus, cli):
    hours = [
        (f"{hour}{start}", f"{hour}{end}") for hour in range(10, 22) for start, end in (("00", "25"), ("30", "55"))
    ]
    with_meetings(cli, *(meeting(f"Interview {start}", start, end) for start, end in hours))
    for count in range(5):
        add(aldus, f"rebuild sheet {count}", window="today", minutes="3h", hours="work")
    add(aldus, "paint the fence", window="next week")
    card = cli("today").out
    assert (parts(card)["Timeline"].count("Interview"), parts(card)["No room today"].count("rebuild sheet")) == (24, 5)
    assert "paint the fence" not in card and "Later  1" in card


def test_a_reminder_with_a_time_is_printed_in_the_timeline(aldus, cli):
    with_meetings(cli, meeting("Review", "1400", "1500"), meeting("Retro", "1600", "1700"))
    add(aldus, "take the pills", kind="reminder", window="today 15:30")
    add(aldus, "bring the keys", kind="reminder", window="today")
    found = parts(cli("today").out)
    assert re.search(r"Review.*\n  15:30 +1  take the pills +reminder\n.*Retro", found["Timeline"])
    assert "keys" in found["Any time"] and "pills" not in found["Any time"]
    day = cli.json("today")
    assert (len(day["anytime"]), slots(day)) == (2, {})


def test_sums_are_shown_to_five_minutes(aldus, cli):
    with_meetings(cli, meeting("Review", "1400", "1430"))
    add(aldus, "write the tender", deadline="friday", minutes=488, hours="work")
    assert cli.json("today")["capacity_minutes"] % 5
    for command in ("today", "week"):
        shown = re.findall(r"(\d+)m\b", cli(command).out)
        assert shown and not [minutes for minutes in shown if int(minutes) % 5]
