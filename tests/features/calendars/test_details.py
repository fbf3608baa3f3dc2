from pathlib import Path

import pytest

from aldus_cli.features.calendars import events

FIELDS = ("place", "link", "description", "attendees")
TEAMS = "https://teams.microsoft.com/l/meetup-join/19%3ameeting_x/0?context=%7b%7d"
ZOOM = "https://us02web.zoom.us/j/123456789?pwd=abc"
REVIEW = [
    "Café Müller, 2nd floor",
    "https://meet.google.com/abc-defg-hij",
    "Agenda\n- Q&A\n- The draft <https://example.com/doc>",
    ["Priya Shah", "tom@example.com"],
]


@pytest.fixture
def invited(cli):
    cli("calendar", "add", Path(__file__).with_name("invitations.ics"))
    return cli


def details(event):
    return [event[name] for name in FIELDS]


def test_what_is_kept_of_each_writers_invitation(invited):
    budget = f"Is 3 < 4?\n\nHelp<https://aka.ms/JoinTeamsMeeting>\nJoin<{TEAMS}>"
    assert list(map(details, invited.json("calendar", "events", "--from", "2026-03-09", "--to", "2026-03-18"))) == [
        [ZOOM, ZOOM, None, []],
        REVIEW,
        ["Microsoft Teams Meeting", TEAMS, budget, ["Li, Ana", "Okafor, Dana"]],
        ["Room 4", None, None, []],
    ]
    # Beyond the cached months too.
    assert details(invited.json("calendar", "events", "--from", "2027-03-10")[0]) == REVIEW
    assert "Café Müller, 2nd floor · Priya Shah, tom@example.com · https://meet" in invited("calendar", "events").out


def test_show_gives_the_next_event_unless_a_record_is_named_as_well(invited):
    task = invited.commit("Prepare the design review")
    shown = invited.json("show", "design", "review")
    assert (shown["type"], shown["start"][:10], details(shown)) == ("event", "2026-03-11", REVIEW)
    assert "Li, Ana; Okafor, Dana" in invited("show", "budget").out
    assert invited.json("show", "adviser")["link"] == ZOOM
    both = invited("show", "design")
    assert f"Commitment {task}" in both.out and "aldus calendar show design" in both.err
    assert "Budget review" in invited("calendar", "show", "review", code=1).err


def test_a_cache_from_before_details_were_kept_gains_them(cli, aldus, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(events, "_EDITION", "")
        aldus.calendars.add(str(Path(__file__).with_name("invitations.ics")))
    aldus._ws.vault.run("UPDATE event SET place = NULL, link = NULL, description = NULL, attendees = '[]'")
    assert details(cli.json("calendar", "events")[0]) == REVIEW


def test_an_assistant_gets_no_link_or_description(invited, aldus):
    agent = aldus.acting_as("assistant")
    [seen] = [row["event"] for row in agent.today().to_dict()["timeline"]]
    assert (seen["title"], seen["link"], seen["description"]) == ("Design review", None, None)
    aldus.trust.grant("calendar.read", granted=False)
    assert agent.today().timeline == ()
    assert "No record matches" in invited.error("show", "design")
