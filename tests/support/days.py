"""Short ways to set up and read a day."""

from tests.support.feeds import calendar, event


def meeting(title, start, end, *lines, day="20260311"):
    times = (f"DTSTART;TZID=Europe/Berlin:{day}T{start}00", f"DTEND;TZID=Europe/Berlin:{day}T{end}00")
    return event(title, *times, *lines)


def with_meetings(cli, *meetings):
    path = cli.root / "work.ics"
    is_new = not path.exists()
    path.write_bytes(calendar(*meetings))
    if is_new:
        cli("calendar", "add", path)
    return path


def slots(day):
    """Each commitment's slots, as "10:00-10:30"."""
    found = {}
    for entry in day["timeline"]:
        if entry["commitment"]:
            found.setdefault(entry["commitment"]["id"], []).append(f"{entry['start'][11:16]}-{entry['end'][11:16]}")
    return found


def risks(day):
    return {risk["commitment"]["id"]: risk["reason"] for risk in day["risks"]}
