from datetime import UTC

from tests.features.calendars.test_expansion import NINE, read, stamp, starts, zone
from tests.support.feeds import event


def test_moved_and_cancelled_instances():
    def change(title, day, *lines):
        return event(title, f"RECURRENCE-ID:2026{day}T080000Z", *lines, uid="Weekly")

    found = read(
        change("Moved in", "0223", "DTSTART:20260303T110000"),
        event("Weekly", "DTSTART;TZID=Europe/Berlin:20260105T090000", "RRULE:FREQ=WEEKLY"),
        change("Moved out", "0302", "DTSTART:20260502T090000"),
        change("Cancelled", "0309", "STATUS:CANCELLED"),
        change("Newer", "0316", "DTSTART:20260318", "SEQUENCE:2"),
        change("Older", "0316", "DTSTART:20260317T090000", "SEQUENCE:1"),
    )
    assert [f"{stamp(one.start)} {one.title}" for one in found] == [
        "03 11:00 Moved in",
        "18 Newer",
        "23 09:00 Weekly",
        "30 09:00 Weekly",
    ]


def test_a_change_to_this_and_all_later_instances():
    weekly = event("Weekly", "DTSTART:20260105T090000", "RRULE:FREQ=WEEKLY;UNTIL=20260224")
    later = event("Later", "RECURRENCE-ID;RANGE=THISANDFUTURE:20260112T090000", "DTSTART:20260126T100000", uid="Weekly")
    assert starts(weekly, later) == ["02 10:00", "09 10:00"]


def test_a_change_left_behind_by_an_edit_of_the_series_is_dropped():
    weekly = event("Weekly", NINE, "RRULE:FREQ=WEEKLY;COUNT=2", "SEQUENCE:3")
    lines = "RECURRENCE-ID:20260304T090000", "DTSTART:20260305T090000", "RRULE:FREQ=WEEKLY", "SEQUENCE:1"
    assert starts(weekly, event("Old", *lines, uid="Weekly")) == ["02 09:00", "09 09:00"]


def test_an_invitation_to_one_instance_stands_alone():
    assert starts(event("Guest", "RECURRENCE-ID:20260301T090000", NINE)) == ["02 09:00"]


def test_outlook_names_the_days_of_an_all_day_repeat_by_local_midnight():
    bins = event("Bins", "DTSTART;VALUE=DATE:20260305", "RRULE:FREQ=WEEKLY;UNTIL=20260318T230000Z")
    moved = event("Bins", "RECURRENCE-ID;TZID=Home:20260312T000000", "DTSTART;VALUE=DATE:20260313")
    assert starts(zone("Home", "+0100", "+0200"), bins, moved, zone=UTC) == ["05", "13", "19"]
