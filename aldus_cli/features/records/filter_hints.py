"""What to type in place of a filter that Taskwarrior has and Aldus lacks. Read as words, it would match nothing."""

import re
from collections.abc import Sequence

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import excerpt

_MISSED = "A missed date is a risk here. Use status:risk, or due.before:now for missed deadlines alone."
_DAYS = "from:WHEN, to:WHEN or on:WHEN"
_BY_KEY = {
    "due": "due:WHEN, due:none, due.before:WHEN or due.after:WHEN",
    "project": "project:NAME, project:none or project.not:NAME",
    "status": "status:NAME or status.not:NAME",
    "end": f"status:completed with {_DAYS}",
    "wait": "status:snoozed",
    "start": "status:started",
    "depends": "status:blocked",
    "limit": "--limit N",
    "urgency": "importance:LEVEL or status:risk",
    **dict.fromkeys(("tag", "tags"), "tag:NAME or tag.not:NAME"),
    **dict.fromkeys(("priority", "pri", "importance"), "priority:H, priority:H,M or priority.not:L"),
    **dict.fromkeys(("description", "desc"), "the words alone, or word.not:TEXT"),
    **dict.fromkeys(("scheduled", "sched", "until"), _DAYS),
    **dict.fromkeys(("entry", "modified"), "`aldus search --from WHEN` or `aldus log`"),
    **dict.fromkeys(("id", "uuid"), "`aldus show ID`"),
    **dict.fromkeys(("recur", "parent"), "the `repeat` field of `aldus list --json`"),
}
_BY_VIRTUAL_TAG = {
    "PENDING": "status:open", "COMPLETED": "status:completed", "DELETED": "status:cancelled",
    "ACTIVE": "status:started", "WAITING": "status:snoozed", "BLOCKED": "status:blocked",
    "UNBLOCKED": "status.not:blocked status:open", "READY": "`aldus today`", "SCHEDULED": _DAYS,
    "DUE": "'due:in 7 days'", "TODAY": "due:today", "DUETODAY": "due:today", "TOMORROW": "due:tomorrow",
    "YESTERDAY": "due:yesterday", "WEEK": "'due:this week'", "MONTH": "'due:this month'", "YEAR": "'due:this year'",
    "PROJECT": "project.not:none", "PRIORITY": "priority:H,L", "TAGGED": "tag:NAME",
}  # fmt: skip


def refuse_foreign(term: str) -> None:
    if term == "-OVERDUE":
        raise InvalidInput("A missed date is a risk here. Use status:open status.not:risk.")
    if instead := _instead(term):
        shown = excerpt(term)
        raise InvalidInput(f"“{shown}” is not a filter. Use {instead}. To look for the text, use word:{shown}.")


def for_status(name: str, statuses: Sequence[str]) -> str:
    if name.strip().lower() == "overdue":
        return _MISSED
    return f"“{excerpt(name)}” is not a status. Choose from: {', '.join(statuses)}."


def for_project(term: str, name: str) -> str:
    missing, is_marked = f"There is no project “{excerpt(name)}”.", term.lstrip("-").startswith("+")
    if is_marked and name.upper() == "OVERDUE":
        return _MISSED
    if is_marked and name in _BY_VIRTUAL_TAG:
        return f"{missing} Use {_BY_VIRTUAL_TAG[name]}."
    return f"{missing} `aldus project list --all` shows them.{f' For a tag, use tag:{excerpt(name)}.' * is_marked}"


def _instead(term: str) -> str | None:
    if keyed := re.match(r"([a-z]+)(?:\.[a-z]+)?:(?!\s)", term):
        return _BY_KEY.get(keyed[1])
    if term.lower() in ("xor", "!"):
        return "`or`, -TAG, or .not after a key, as in project.not:NAME"
    if re.fullmatch(r"-[A-Z]+", term):
        return f"status.not:NAME, or tag.not:{term[1:].lower()}"
    if re.fullmatch(r"/[^/]+/", term):
        return "the words alone, with `or` between choices"
    return "an option that `--help` lists" if re.match(r"--[a-z]|-h$", term) else None
