"""A few days of use, through the real commands, that leave something of every kind in a vault."""

from aldus_cli import Aldus, settings
from tests.support.driver import Driver
from tests.support.feeds import FeedServer, calendar, event
from tests.support.models import ModelServer, response

NOW = "2026-03-11T10:00"
CONFIG = {
    "timezone": "Europe/Berlin",
    "language": "en",
    "date_order": "dmy",
    "week_start": "sunday",
    "workdays": "mon-thu,sat",
    "country": "DE",
    "work_hours": "08:30-17:00",
    "day_off_hours": "11:00-15:00",
    "unplanned_percent": "20",
    "plan_at": "06:45",
    "remind_minutes": "5",
    "notify_command": "true 'a reminder'",
    "on_capture": "true captured",
    "on_done": "true done",
    "on_plan": "true planned",
    "hook_timeout": "20",
    "keep_inputs_days": "900",
    "keep_history_days": "800",
    "key_store": "file",
    "theme": "light",
    "filters.hot": "+legal '#urgent'",
    "keys.capture": "ctrl+n",
}
MEETINGS = calendar(
    event("Stand-up", "DTSTART:20260309T100000Z", "DTEND:20260309T103000Z", "RRULE:FREQ=DAILY;COUNT=9", uid="one"),
    event("Trade fair", "DTSTART;VALUE=DATE:20260311", "DTEND;VALUE=DATE:20260312", uid="two"),
)


def filed(cli: Driver, kind: str, text: str, *flags: str) -> int:
    receipt = cli.json("capture", "--as", kind, *flags, text)
    return receipt["memories" if kind == "memory" else f"{kind}s"][0]["id"]


def live(cli: Driver) -> None:
    cli.at("2026-03-09T09:00")
    for key, value in CONFIG.items():
        cli.json("config", "set", key, value)
    for part in (_commitments, _life, _thinking, _memories, _erasure, _sources, _model, _trust):
        part(cli)
    cli.json("key", "rotate")


def _commitments(cli: Driver) -> None:
    cli.json("project", "add", "legal", "--alias", "law", "--brief", "Contracts and leases")
    contract = filed(cli, "commitment", "Send Dana the contract by Friday 3pm +legal #urgent")
    figures = filed(cli, "commitment", "Collect the figures by Thursday")
    cli.json("edit", contract, "--minutes", 90, "--importance", 5)
    cli.json("note", contract, "Clause 4 changed.\nAsk about the café’s deposit 📎")
    cli.json("block", contract, "--on", figures)
    cli.json("start", figures)
    cli.at("2026-03-09T09:40").json("stop")
    cli.json("done", filed(cli, "commitment", "Water the plants every Monday"))
    cli.json("wait", filed(cli, "commitment", "Get the roof quote"), "--on", "Sam", "--follow-up", "friday")
    cli.json("snooze", filed(cli, "commitment", "Renew the passport", "--private"), "1 April")
    cli.json("move", filed(cli, "commitment", "周四下午三点给王老师打电话"), "saturday 2pm")
    cli.json("cancel", filed(cli, "commitment", "Order a new printer"))
    cli.json("delete", filed(cli, "commitment", "Book the wrong hotel"))
    cli.at(NOW)


def _life(cli: Driver) -> None:
    def made(kind: str, text: str) -> int:
        return cli.json("capture", "--kind", kind, text)["commitments"][0]["id"]

    dentist = made("appointment", "Dentist on 19 March at 3pm")
    cli.json("edit", dentist, "--travel", 30, "--remind", "the day before", "--person", "Ines")
    cli.json("done", made("reminder", "Eye drops every 6 hours"))
    cli.json("skip", made("task", "Swim 3 times a week"), "--until", "1 April")
    cli.json("away", "6-10 April", "--title", "Lisbon", "--zone", "Europe/Lisbon")
    report = made("task", "Annual report by 27 March")
    tables = cli.json("steps", report, "Tables 3h", "Foreword 1h")[1]["id"]
    cli.json("edit", tables, "--progress", 40, "--hours", "work")
    cli.json("time", "add", tables, "50m", "--at", "yesterday 2pm")
    cli.json("place", tables, "friday 9am", "--minutes", 60)
    cli.json("people", "edit", "Ines", "--alias", "Nessa", "--birthday", "6 June")
    cli.json("people", "raise", "Ines", "the spare key")


def _thinking(cli: Driver) -> None:
    cli.json("thought", "explore", filed(cli, "thought", "Maybe onboarding could be a game"), "--note", "Try a quiz")
    cli.json("thought", "convert", filed(cli, "thought", "A newsletter might help"), "--title", "Draft a newsletter")
    cli.json("refile", filed(cli, "thought", "Gutters before winter"), "commitment")
    database = filed(cli, "decision", "We decided to use MySQL because the host offers it")
    cli.json("decision", "supersede", database, "We use Postgres", "--reason", "it has row locks")
    cli.json("capture", "Pay the rent by February 30")


def _memories(cli: Driver) -> None:
    filed(cli, "memory", "I never take calls before 10")
    cli.json("memory", "confirm", filed(cli, "memory", "I never take calls before 11"))
    seat = cli.json("memory", "add", "I prefer the aisle seat", "--kind", "preference", "--pin")
    cli.json("memory", "edit", seat["id"], "I prefer an aisle seat on trains")


def _erasure(cli: Driver) -> None:
    action = cli.json("forget", filed(cli, "thought", "The zeppelin is a surprise"))["id"]
    cli.json("approve", action)
    cli.json("approve", action)


def _sources(cli: Driver) -> None:
    """Known by a name and by an address, so that no path is stored."""
    notes = cli.root / "kickoff.md"
    notes.write_text("We decided to ship in June because the fair is in July.\n\nI always review contracts on paper.\n")
    cli.json("learn", notes, "--name", "kickoff", "--project", "legal", "--offline")
    with FeedServer() as feeds:
        cli.json("calendar", "add", feeds.serve("/work.ics", MEETINGS), "--name", "Work")
        cli.json("calendar", "refresh")


def _model(cli: Driver) -> None:
    server = ModelServer().replies(response(ids=[1]), {"ready": True})
    try:
        cli.json("model", "use", "openai", "--model", "stand-in", "--base-url", f"{server.url}/v1", "--local")
        cli.json("model", "set", "daily_tokens", 50_000)
        cli.json("ask", "When is the contract due?")
        cli.json("model", "check")
        cli.json("enrich")
        cli.json("model", "use", "offline")
    finally:
        server.close()


def _trust(cli: Driver) -> None:
    cli.json("permissions", "grant", "memory.read")
    cli.json("autonomy", "--ceiling", 1)
    with Aldus.open(settings=settings.load(env=cli.env)) as aldus:
        aldus.acting_as("assistant", "editor").propose("delete", 2, reason="it looks finished")
