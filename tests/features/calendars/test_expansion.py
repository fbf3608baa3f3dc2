import random
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from icalendar.timezone import tzp

from aldus_cli.features.calendars.expansion import expand
from tests.support.feeds import calendar, event

BERLIN = ZoneInfo("Europe/Berlin")
MARCH = date(2026, 3, 1), date(2026, 3, 31)
NINE = "DTSTART;TZID=Europe/Berlin:20260302T090000"
GOOD = event("Good", NINE, "DURATION:PT1H")


def read(*parts, days=MARCH, zone=BERLIN, **options):
    expansion = expand(calendar(*parts), *days, zone, **options)
    assert expansion.skipped == []
    return expansion.events


def starts(*parts, **options):
    return [stamp(found.start) for found in read(*parts, **options)]


def spans(*parts, **options):
    return [(stamp(found.start), stamp(found.end)) for found in read(*parts, **options)]


def stamp(when):
    return f"{when:%d %H:%M}" if isinstance(when, datetime) else f"{when:%d}"


def zone(name, standard, summer=None, rule="FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3"):
    def part(kind, hour, before, after, *lines):
        offsets = f"TZOFFSETFROM:{before}", f"TZOFFSETTO:{after}"
        return [f"BEGIN:{kind}", f"DTSTART:16010101T0{hour}0000", *offsets, *lines, f"END:{kind}"]

    winter = part("STANDARD", 3, summer or standard, standard, "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10")
    daylight = part("DAYLIGHT", 2, standard, summer, f"RRULE:{rule}") if summer else []
    return "\r\n".join(["BEGIN:VTIMEZONE", f"TZID:{name}", *winter, *daylight, "END:VTIMEZONE"])


def test_an_event_as_json():
    content = calendar("X-WR-CALNAME:Work", event(r"Tea\, cake", "DTSTART:20260311T140000Z", "DURATION:PT1H", uid="1"))
    expansion = expand(content, *MARCH, BERLIN)
    assert expansion.name == "Work"
    assert expansion.events[0].to_dict() == {
        "title": "Tea, cake",
        "start": "2026-03-11T15:00:00+01:00",
        "end": "2026-03-11T16:00:00+01:00",
        "busy": True,
        "uid": "1",
        "calendar": None,
        "place": None,
        "link": None,
        "description": None,
        "attendees": [],
    }


def test_the_event_type_loads_no_parser():
    code = (
        "import sys, aldus_cli.features.calendars.events; sys.exit('icalendar' in sys.modules or 'ssl' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("lines", "span"),
    [
        ("DTSTART;VALUE=DATE:20260310 DTEND;VALUE=DATE:20260313", ("10", "12")),
        ("DTSTART;VALUE=DATE:20260310 DTEND;VALUE=DATE:20260310", ("10", "10")),
        ("DTSTART;TZID=Asia/Tokyo:20260310", ("10", "10")),
        ("DTSTART:20260310 DURATION:P1W", ("10", "16")),
        ("DTSTART;TZID=Asia/Tokyo:20260310T000000 DURATION:P1D X-MICROSOFT-CDO-ALLDAYEVENT:TRUE", ("10", "10")),
        ("DTSTART:20260310T090000", ("10 09:00", "10 09:00")),
        ("DTSTART:2026-03-10T09:00:00-05:00 DTEND:20260310T1500Z", ("10 15:00", "10 16:00")),
        ("DTSTART;TZID=Asia/Tokyo:20260310T180000 DTEND;TZID=Europe/London:20260310T170000", ("10 10:00", "10 18:00")),
        ("DTSTART:20260328T120000 DURATION:P1D", ("28 12:00", "29 12:00")),
        ("DTSTART:20260329T013000 DURATION:PT1H", ("29 01:30", "29 03:30")),
        ("DTSTART:20260329T023000 DTEND:20260329T030000", ("29 03:30", "29 04:00")),
        ("DTSTART:20200102T090000 DTEND:20300103T090000", ("02 09:00", "03 09:00")),
    ],
)
def test_starts_and_ends(lines, span):
    assert spans(event("One", *lines.split())) == [span]


def test_the_range_is_whole_days_in_the_users_zone_and_events_are_in_order():
    found = read(
        event("Next midnight", "DTSTART:20260311T230000Z"),
        event("Late", "DTSTART:20260311T225900Z"),
        event("Ends at midnight", "DTSTART:20260310T220000Z", "DURATION:PT1H"),
        event("Yesterday", "DTSTART:20260310"),
        event("Today", "DTSTART:20260311"),
        event("Overnight", "DTSTART:20260304T220000Z", "DURATION:PT2H", "RRULE:FREQ=DAILY;INTERVAL=2"),
        days=(date(2026, 3, 11), date(2026, 3, 11)),
    )
    assert [one.title for one in found] == ["Overnight", "Today", "Late"]


def test_the_widest_range():
    assert len(read(GOOD, event("Twice", NINE, "RRULE:FREQ=DAILY;COUNT=2"), days=(date.min, date.max))) == 3


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("RRULE:FREQ=WEEKLY;COUNT=2; RRULE:FREQ=WEEKLY;COUNT=2", [2, 9]),
        ("RRULE:FREQ=WEEKLY;UNTIL=20260309T080000Z", [2, 9]),
        ("RRULE:FREQ=WEEKLY;UNTIL=20260309T075959Z", [2]),
        ("RRULE:FREQ=WEEKLY;UNTIL=20260309", [2, 9]),
        ("RRULE:FREQ=WEEKLY;UNTIL=20260301T000000Z", []),
        ("RRULE:FREQ=WEEKLY;UNTIL=99991231T235959Z;COUNT=-1", [2, 9, 16, 23, 30]),
        ("RRULE:FREQ=WEEKLY EXDATE:20260302T080000Z,20260309T090000 EXDATE;VALUE=DATE:20260323", [16, 30]),
        ("RRULE:FREQ=WEEKLY EXRULE:FREQ=WEEKLY;INTERVAL=2", [9, 23]),
        ("RDATE:20260305T080000Z RDATE;VALUE=DATE:20260306 EXDATE:", [2, 5, 6]),
    ],
)
def test_repeats_keep_their_clock_time(lines, expected):
    assert starts(event("Standup", NINE, *lines.split())) == [f"{day:02} 09:00" for day in expected]


def test_an_added_period_has_its_own_length():
    periods = "RDATE;VALUE=PERIOD:20260305T100000Z/PT2H,20260306T100000Z/20260306T103000Z"
    assert spans(event("Class", NINE, periods))[1:] == [("05 11:00", "05 13:00"), ("06 11:00", "06 11:30")]


def test_excluding_one_hour_leaves_its_neighbours():
    hourly = event("Round", NINE, "RRULE:FREQ=HOURLY;COUNT=3", "EXDATE;TZID=Europe/Berlin:20260302T100000")
    assert starts(hourly) == ["02 09:00", "02 11:00"]


def test_old_rules_give_what_dateutil_gives():
    choose = random.Random(1).choice
    patterns = """DAILY DAILY;BYDAY=MO,FR WEEKLY WEEKLY;BYDAY=SU,TU;WKST=SU WEEKLY;BYDAY=MO,WE,SA;BYSETPOS=2 MONTHLY
    MONTHLY;BYDAY=-1FR MONTHLY;BYMONTHDAY=-1,15 MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1 YEARLY
    YEARLY;BYWEEKNO=1,53;BYDAY=MO YEARLY;BYYEARDAY=60,-1 DAILY;BYMONTH=2;BYHOUR=8,20""".split()
    for _ in range(150):
        rule = f"FREQ={choose(patterns)};INTERVAL={choose([1, 2, 3, 5])}{choose(['', '', ';COUNT=200'])}"
        start = datetime(choose([1996, 2020, 2024]), 2, 29, 9) + timedelta(days=choose([0, 0, 31, 200, 306]))
        first = datetime(choose([2025, 2027]), choose([1, 6, 12]), 1)
        last = first + timedelta(days=400)
        found = read(event("R", f"DTSTART:{start:%Y%m%dT%H%M%S}", f"RRULE:{rule}"), days=(first.date(), last.date()))
        wanted = {start, *rrulestr(rule, dtstart=start).between(first, last + timedelta(days=1))}
        assert [one.start.replace(tzinfo=None) for one in found] == sorted(w for w in wanted if w >= first), rule


def test_versions_of_one_uid():
    assert starts(GOOD, GOOD) == ["02 09:00"]
    assert starts(GOOD, event("Good", "DTSTART:20270101T090000", "SEQUENCE:1")) == []
    assert starts(GOOD, event("Good", NINE, "STATUS:CANCELLED", "SEQUENCE:1")) == []
    assert starts(GOOD, event("Other", "DTSTART:20260303T090000", uid="Good")) == ["02 09:00", "03 09:00"]


@pytest.mark.parametrize(
    "tzid",
    [
        "Eastern Standard Time",
        '"Eastern Standard Time"',
        "america/new_york",
        "/vendor.example/2005_1/America/New_York",
        '"(UTC-05:00) Eastern Time (US & Canada)"',
        "(GMT-05:00) Bogota, Lima, Quito",
        "GMT-0500",
    ],
)
def test_zone_names(tzid):
    assert starts(event("Call", f"DTSTART;TZID={tzid}:20260302T090000")) == ["02 15:00"]


@pytest.mark.parametrize("day", [date(2026, 3, 29), date(2026, 10, 25), date(2050, 3, 27)])
def test_a_defined_zone_changes_its_clocks_as_the_real_one_does(day):
    def around_the_change(tzid):
        hourly = event("H", f"DTSTART;TZID={tzid}:{day:%Y%m%d}T003000", "DURATION:PT1H", "RRULE:FREQ=HOURLY;COUNT=5")
        return read(zone("Custom", "+0100", "+0200"), hourly, days=(day, day), zone=UTC)

    assert around_the_change("Custom") == around_the_change("Europe/Berlin") != []


def test_calendars_that_define_a_zone_differently_do_not_affect_each_other():
    east, west = (
        calendar(zone("Office", offset), event(offset, "DTSTART;TZID=Office:20260302T120000"))
        for offset in ("+0300", "-0300")
    )
    for content, hours in ((east, [9]), (west, [15]), (east.strip() + west, [9, 15])):
        assert [one.start.hour for one in expand(content, *MARCH, UTC).events] == hours
    assert expand(calendar(event("Lost", "DTSTART;TZID=Office:20260302T120000")), *MARCH, UTC).skipped


def test_x_wr_timezone_holds_floating_times_and_the_clock_of_utc_repeats():
    weekly = event("Weekly", "DTSTART:20260302T140000Z", "RRULE:FREQ=WEEKLY;COUNT=2")
    floating = event("Floating", "DTSTART:20260303T090000")
    assert starts("X-WR-TIMEZONE:America/New_York", weekly, floating) == ["02 15:00", "03 15:00", "09 14:00"]
    assert starts("X-WR-TIMEZONE:Nowhere", floating) == ["03 09:00"]


DECLINED = 'ATTENDEE;CN="Roe: Dana";PARTSTAT=DECLINED:MAILTO:Dana@cal.example'


@pytest.mark.parametrize(
    ("line", "name", "me", "busy"),
    [
        ("TRANSP:TRANSPARENT", "Work", [], False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:FREE", "Work", [], False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE", "Work", [], True),
        (DECLINED, "Work", ["dana@CAL.example"], False),
        (DECLINED, "Work", [], True),
        (DECLINED, "dana@cal.example", [], False),
        (DECLINED, "dana@cal.example", ["lee@cal.example"], True),
        (DECLINED.replace("DECLINED", "ACCEPTED"), "dana@cal.example", [], True),
        ("ATTENDEE;EMAIL=dana@cal.example;PARTSTAT=DECLINED:urn:uuid:1", "Work", ["dana@cal.example"], False),
        ('ATTENDEE;CN="Lee;PARTSTAT=DECLINED:mailto:lee@cal.example', "dana@cal.example", [], True),
    ],
)
def test_what_is_busy(line, name, me, busy):
    assert read(f"X-WR-CALNAME:{name}", event("Meeting", NINE, line), me=me)[0].busy is busy


def test_all_day_events_are_busy_only_on_request():
    days = event("Away", "DTSTART:20260302"), event("Birthday", "DTSTART:20260303", "TRANSP:TRANSPARENT")
    assert [one.busy for one in read(*days)] == [False, False]
    assert [one.busy for one in read(*days, all_day_busy=True)] == [True, False]


def test_alarms_and_tasks_are_not_events_and_titles_hold_no_escapes():
    alarm = "BEGIN:VALARM", "SUMMARY:Ring", "DURATION:PT5M", "END:VALARM"
    (found,) = read("BEGIN:VTODO", NINE, "END:VTODO", event("A\x1b[2J\\nB", *alarm, NINE, "stray words"))
    assert (found.title, found.end) == ("A [2J B", found.start)


def since_1970(rule):
    return event("Bad", "DTSTART:19700101T090000Z", f"RRULE:{rule}")


BAD = [
    (event("Bad"), "no start"),
    (event("Bad", "DTSTART:20260230T090000"), "“20260230T090000” is not a date"),
    (event("Bad", 'DTSTART;TZID="Open:20260302T090000'), "cannot be read"),
    (event("Bad", "DTSTART;TZID=Mars/Base:20260302T090000"), "“Mars/Base” is unknown"),
    (event("Bad", NINE, "DTEND:20260301T090000"), "ends before it starts"),
    (event("Bad", NINE, "DURATION:an hour"), "duration"),
    (event("Bad", NINE, "DURATION:P9999999D"), "out of range"),
    (event("Bad", NINE, "RRULE:FREQ=DAILY", "EXDATE:soon"), "excluded date"),
    (event("Bad", NINE).removesuffix("END:VEVENT"), "no END:VEVENT"),
    (event("Bad", NINE).removeprefix("BEGIN:VEVENT"), "no BEGIN:VEVENT"),
    (event("Bad", NINE, *["BEGIN:X"] * 50_000, *["END:X"] * 50_000), "nested too deeply"),
    (
        zone("Z", "+0100", "+0200", "FREQ=SECONDLY") + "\n" + event("Bad", "DTSTART;TZID=Z:20260302T090000"),
        "definition",
    ),
    (since_1970("FREQ=SOMETIMES"), "cannot be read"),
    (since_1970("FREQ=DAILY;INTERVAL=0"), "cannot be read"),
    (since_1970("FREQ=MONTHLY;BYDAY=60MO"), "cannot be read"),
    (since_1970("RSCALE=CHINESE;FREQ=YEARLY"), "not supported"),
    (since_1970("FREQ=SECONDLY"), "by the second"),
    (since_1970("FREQ=MINUTELY"), "48 times a day"),
    (since_1970("FREQ=DAILY;COUNT=4000000000"), "100,000 times"),
    (since_1970("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"), "matches no date"),
    (since_1970("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=5"), "matches no date"),
    (since_1970("FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30"), "matches no date"),
    (since_1970("FREQ=WEEKLY;BYSETPOS=3"), "matches no date"),
    (since_1970("FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30"), "too intricate"),
]


@pytest.mark.parametrize(("bad", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_event_is_named_and_skipped(bad, cause):
    expansion = expand(calendar(GOOD, bad, event("Next", NINE, "RRULE:FREQ=YEARLY")), *MARCH, BERLIN)
    assert [one.title for one in expansion.events] == ["Next", "Good"]
    (sentence,) = expansion.skipped
    assert sentence.startswith("Skipped “Bad”: ") and cause in sentence


def test_a_bad_change_leaves_its_series():
    bad = event("Bad", "RECURRENCE-ID:20260309T090000", "DTSTART:later", uid="Weekly")
    expansion = expand(calendar(event("Weekly", NINE, "RRULE:FREQ=WEEKLY"), bad), *MARCH, BERLIN)
    assert (len(expansion.events), len(expansion.skipped)) == (5, 1)


def thousands_of_bad_rules():
    return [event(f"Bad {n}", NINE, "RRULE:FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30") for n in range(3000)]


def test_thousands_of_bad_rules_share_one_bound():
    expansion = expand(calendar(*thousands_of_bad_rules(), GOOD), *MARCH, BERLIN)
    assert [one.title for one in expansion.events] == ["Good"]
    *named, rest = expansion.skipped
    assert "matches no date" in named[0]
    assert all("the calendar has too many repeats" in sentence for sentence in named[30:])
    assert rest == "Skipped 2,800 more events."


def ten_years_of_events():
    def numbered(n):
        start = f"DTSTART;TZID=Office:{datetime(2016, 6, 1) + timedelta(hours=n * 17.5):%Y%m%dT%H%M%S}"
        rule = {0: "WEEKLY", 1: "YEARLY", 2: "DAILY;COUNT=30"}.get(n % 30)
        return event(f"Meeting {n}", start, "DURATION:PT1H", *([f"RRULE:FREQ={rule}"] if rule else []))

    return [zone("Office", "+0100", "+0200"), *map(numbered, range(5000))]


def test_ten_years_of_events_fit_within_the_bound():
    assert len(read(*ten_years_of_events(), days=(MARCH[0], date(2026, 5, 29)))) > 2000


@pytest.mark.parametrize(
    ("title", "line", "busy"),
    [
        ("Lisbon", "X-MICROSOFT-CDO-BUSYSTATUS:OOF", True),
        ("Out of office", "SEQUENCE:0", True),
        ("OOO 🌴", "SEQUENCE:0", True),
        ("休假", "SEQUENCE:0", True),
        ("Out of office (conference)", "TRANSP:OPAQUE", True),
        ("Out of office", "TRANSP:TRANSPARENT", False),
        ("OOO: Dana", "SEQUENCE:0", False),
        ("Dana OOO", "TRANSP:OPAQUE", False),
        ("Ptolemy's birthday", "TRANSP:OPAQUE", False),
    ],
)
def test_a_day_out_of_office_is_busy(title, line, busy):
    assert read(event(title, "DTSTART:20260302", line))[0].busy is busy


@pytest.mark.parametrize("name", ["Europe/lisbon", "/Europe/Lisbon", "GMT Standard Time", "WET"])
def test_a_files_own_zone_wins_over_a_name_that_looks_known(name):
    assert starts(zone(name, "+0500"), event("Call", f"DTSTART;TZID={name}:20260302T090000")) == ["02 05:00"]


def test_the_tz_database_wins_for_its_own_names():
    assert starts(zone("Europe/Berlin", "+0500"), GOOD) == ["02 09:00"]


def test_no_zone_is_left_in_icalendars_table():
    read(zone("Head office", "+0500"), event("Call", "DTSTART;TZID=Head office:20260302T090000"))
    assert tzp.timezone("Head office") is None


def test_an_alarms_uid_is_not_its_events():
    alarm = "BEGIN:VALARM", "UID:alarm", "END:VALARM"
    old, new = ("\n".join(["BEGIN:VEVENT", *alarm, f"UID:{n}", f"SEQUENCE:{n}", NINE, "END:VEVENT"]) for n in (1, 2))
    assert [one.uid for one in read(old, new)] == ["1", "2"]
