"""Taskwarrior's JSON: an array, or one object a line."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from aldus_cli.features.formats.task import Note, Origin, Task
from aldus_cli.features.formats.values import Values
from aldus_cli.model import recurrence, repeat_words
from aldus_cli.model.imports import Problem
from aldus_cli.model.records import Status
from aldus_cli.model.times import Repeat, When, day_of, first_instant

Json = dict[str, Any]

_PRIORITIES = {"H": 4, "M": 3, "L": 2}
_CLOSED = {"completed": Status.COMPLETED, "deleted": Status.CANCELLED}
# Taskwarrior's own bookkeeping, and the fields that are read one by one.
_HANDLED = frozenset(
    """id uuid urgency modified mask imask rtype parent template last description status entry end due scheduled wait
    priority project tags annotations depends recur until estimate aldusimportance aldusrepeat alduswindowend""".split()
)
_NAMED_PERIODS = {
    "daily": "1d", "day": "1d", "weekly": "1w", "week": "1w", "sennight": "1w", "biweekly": "2w", "fortnight": "2w",
    "monthly": "1mo", "month": "1mo", "bimonthly": "2mo", "quarterly": "3mo", "quarter": "3mo", "semiannual": "6mo",
    "annual": "1y", "yearly": "1y", "year": "1y", "biannual": "2y", "biyearly": "2y",
}  # fmt: skip
_UNITS: dict[str, Any] = {"d": ("day", 1), "w": ("week", 1), "m": ("month", 1), "q": ("month", 3), "y": ("year", 1)}
# Taskwarrior acts on these, so whoever counts on that has to hear that Aldus will not.
_INERT = {"start": "its “start” runs no timer here", "until": "its “until” does not make it expire here"}
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_WEEKDAYS = Repeat("week", weekdays=(0, 1, 2, 3, 4))


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    rows: list[tuple[int, Json]] = []
    for found in _objects(text):
        if isinstance(found, Problem):
            yield found
        else:
            rows.append(found)
    children: dict[str, list[Json]] = defaultdict(list)
    for _, row in rows:
        children[written(row.get("parent", ""))].append(row)
    templates = {written(row.get("uuid")): row for _, row in rows if row.get("status") == "recurring"}
    carriers = {parent: _carrier(members) for parent, members in children.items() if parent}
    for line, row in rows:
        uuid, parent = written(row.get("uuid", "")), written(row.get("parent", ""))
        if row.get("status") == "recurring" and carriers.get(uuid):
            continue
        task = _task(line, row, values)
        if row.get("status") == "recurring":
            _from_template(task, row, children.get(uuid, []) if uuid else [], values)
        elif parent and carriers[parent] is row:
            # It stands for the series, so that a later export, with a later child, is known again.
            task.uid, task.ref = parent, uuid
            _recur(task, templates.get(parent, row), values)
        elif not parent and task.is_open and row.get("recur"):
            _recur(task, row, values)
        yield task


def write(tasks: Sequence[Task], now: datetime) -> str:
    uuids = {task.uid: (task.origin and task.origin.uuid) or task.uid for task in tasks}
    rows = (row for task in tasks for row in _as_it_was_there(task, _row(task, uuids, now), now))
    return "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n"


def _objects(text: str) -> Iterator[tuple[int, Json] | Problem]:
    """After a broken one it goes on at the next line that opens an object as far out."""
    decoder, line, seen = json.JSONDecoder(strict=False), 1, 0
    gap = re.compile(r"[\s,\[\]]*")
    at = gap.match(text).end()  # type: ignore[union-attr]
    while at < len(text):
        line, seen = line + text.count("\n", seen, at), at
        try:
            value, at = decoder.raw_decode(text, at)
            yield (line, value) if isinstance(value, dict) else Problem(line, "it is not a JSON object")
        except ValueError as error:
            yield Problem(line, f"it is not valid JSON ({getattr(error, 'msg', 'a number is too long').lower()})")
            indent = min(at - text.rfind("\n", 0, at) - 1, 8)
            following = re.compile(rf"\n[ \t]{{0,{indent}}}(?=\{{)").search(text, at)
            at = following.end() if following else len(text)
        at = gap.match(text, at).end()  # type: ignore[union-attr]


def _carrier(children: list[Json]) -> Json | None:
    """The pending child that the repeat goes on from. Earlier ones are still owed, once."""
    pending = [row for row in children if written(row.get("status")) not in _CLOSED]
    return max(pending, key=lambda row: written(row.get("due", "")), default=None)


def _task(line: int, row: Json, values: Values) -> Task:
    text = {name: written(value) for name, value in row.items() if value is not None}
    task = Task(text.get("description", ""), line, text.get("uuid"), project=text.get("project"))
    task.status = _CLOSED.get(text.get("status", "").strip().lower(), Status.CAPTURED)
    task.created, task.closed, task.deadline, task.window_start, task.window_end, wait = (
        values.date_of(task, name, text.get(name, ""))
        for name in ("entry", "end", "due", "scheduled", "alduswindowend", "wait")
    )
    task.snoozed_until = wait and day_of(wait)
    task.tags, task.waits_on = _listed(row.get("tags")), _listed(row.get("depends"))
    task.minutes = values.minutes_of(task, "estimate", text.get("estimate", ""))
    task.repeat = values.repeat_of(task, "repeat", text.get("aldusrepeat", ""))
    priority = text.get("priority", "").strip().upper()
    task.importance = {"1": 1, "5": 5}.get(text.get("aldusimportance", "")) or _PRIORITIES.get(priority, 3)
    for note in (
        row["annotations"] if isinstance(row.get("annotations"), list) else filter(None, [row.get("annotations")])
    ):
        fields = note if isinstance(note, dict) else {"description": note}
        at = values.when(written(fields.get("entry", "")))
        task.notes.append(
            Note(written(fields.get("description") or ""), first_instant(at, values.zone) if at else None)
        )
    homeless = [name for name in text if name not in _HANDLED] + ["priority"] * (priority not in ("", *_PRIORITIES))
    texts: list[str] = []
    dates: list[str] = []
    for name in homeless + ["until"] * ("until" in text and "recur" not in text):
        when = values.when(text[name]) if re.fullmatch(r"\d{8}T\d{6}Z", text[name]) else None
        task.keep(name, f"{when:%Y-%m-%d %H:%M}" if isinstance(when, datetime) else when or text[name])
        (dates if when else texts).append(name)
        if name in _INERT and task.is_open:
            task.doubts.append(_INERT[name])
    uuid, parent = (found if _UUID.fullmatch(found := text.get(name, "")) else "" for name in ("uuid", "parent"))
    if uuid:
        own, parent = (None, uuid) if text.get("status") == "recurring" else (uuid, parent)
        task.origin = Origin(own, parent, text.get("recur", "")[:20], priority == "M", tuple(texts), tuple(dates))
    return task


def written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _listed(value: object) -> list[str]:
    """Before 2.6 a list was one string with commas."""
    return [*map(written, value)] if isinstance(value, list) else written(value or "").replace(",", " ").split()


def _recur(task: Task, template: Json, values: Values) -> None:
    text = written(template.get("recur", ""))
    if rule := _rule(text):
        first, until = (values.when(written(template.get(name, ""))) for name in ("due", "until"))
        # From the template's own day, so that the 31st is not lost by way of February.
        anchor = day_of(first) if first and rule.unit in ("month", "year") else None
        task.repeat = replace(rule, start=anchor, until=until and day_of(until))
    else:
        task.doubt("recur", text, "a repeat that Aldus can keep")


def _from_template(task: Task, row: Json, children: list[Json], values: Values) -> None:
    """One with no pending child is next due after its last."""
    _recur(task, row, values)
    days = [day_of(when) for child in children if (when := values.when(written(child.get("due", ""))))]
    if task.repeat and task.deadline and days:
        first = day_of(task.deadline)
        following = recurrence.next_day(replace(task.repeat, start=first), max(days) + timedelta(days=1))
        task.deadline += (following or first) - first
        task.status = task.status if following else Status.COMPLETED


def _rule(text: str) -> Repeat | None:
    name = text.strip().lower()
    if name == "weekdays":
        return _WEEKDAYS
    found = re.fullmatch(
        r"p(\d{1,4})([dwmy])"
        r"|(\d{0,4}) ?(d|days?|w|wks?|weeks?|mo|mos|mths?|mnths?|months?|q|qu?a?r?te?rs?|y|yrs?|years?)",
        _NAMED_PERIODS.get(name, name),
    )
    if not found or (count := int(found[1] or found[3] or 1)) < 1:
        return None
    unit, size = _UNITS[(found[2] or found[4])[0]]
    return Repeat(unit, count * size)


def _row(task: Task, uuids: dict[str | None, str | None], now: datetime) -> Json:
    zone = now.tzinfo or UTC
    period = _period(task)
    status = {Status.COMPLETED: "completed", Status.CANCELLED: "deleted"}.get(task.status, "pending")
    dates = {"entry": task.created or now, "end": task.closed, "due": task.deadline, "scheduled": task.window_start}
    dates |= {"wait": task.snoozed_until, "alduswindowend": task.window_end}
    dates |= {"until": task.repeat.until} if period and task.repeat else {}
    row: Json = {
        "uuid": uuids[task.uid],
        "description": task.title,
        "status": "recurring" if period else status,
        **{name: _stamp(when, zone) for name, when in dates.items() if when},
        "recur": period,
        "aldusrepeat": task.repeat and task.is_open and not period and repeat_words.describe(task.repeat, "en"),
        "priority": "H" if task.importance > 3 else "L" if task.importance < 3 else None,
        "aldusimportance": task.importance in (1, 5) and str(task.importance),
        "alduskind": task.named_kind,
        "estimate": task.minutes and f"PT{task.minutes}M",
        "project": task.project,
        "tags": task.tags,
        "depends": [uuids[uid] for uid in task.waits_on if uid in uuids],
        "annotations": _annotations(task.notes, now),
    }
    return {name: value for name, value in row.items() if value}


def _as_it_was_there(task: Task, row: Json, now: datetime) -> list[Json]:
    """`task import` replaces a task whole, so what Aldus has no place for has to go back with it."""
    if (origin := task.origin) is None:
        return [row]
    row = _with_its_fields(row, origin, now)
    if origin.is_medium:
        row.setdefault("priority", "M")
    if not task.is_open:
        row.pop("start", None)
    if not (origin.parent and origin.recur and task.deadline):
        return [row]
    child = row | {"parent": origin.parent, "recur": row.get("recur", origin.recur), "imask": 0}
    if row["status"] != "recurring":
        return [child]
    # The template starts again at this occurrence, and its mask says that this one is made.
    template = {name: value for name, value in row.items() if name not in ("annotations", "depends", "start", "wait")}
    return [template | {"uuid": origin.parent, "mask": "-"}, child | {"status": "pending"}]


def _with_its_fields(row: Json, origin: Origin, now: datetime) -> Json:
    """Those that the import made notes of."""
    fields, notes = {}, []
    for note in row.get("annotations", ()):
        name, _, value = note["description"].partition(": ")
        if name in origin.dates and re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", value) and name not in fields:
            with suppress(ValueError, OverflowError):
                fields[name] = _stamp(datetime.fromisoformat(value).replace(tzinfo=now.tzinfo), UTC)
                continue
        if name in origin.texts and name not in fields:
            fields[name] = value
        else:
            notes.append(note)
    return {name: value for name, value in (fields | row | {"annotations": notes}).items() if value}


def holds_repeat(task: Task) -> bool:
    return _period(task) is not None


def _period(task: Task) -> str | None:
    """Taskwarrior repeats only from a deadline, and by a fixed period."""
    rule = task.repeat
    if not (rule and task.is_open and task.deadline) or rule.from_completion or rule.count or rule.nth:
        return None
    if not rule.is_basic or rule.unit == "workday":
        return None
    day = day_of(task.deadline)
    if task.origin and (theirs := _rule(task.origin.recur)) and theirs.unit == rule.unit == "month":
        # The 31st falls on the 28th in February, and is still the rule that it came with.
        is_cut_short = len(rule.month_days) == 1 and rule.month_days[0] > day.day
        if theirs.every == rule.every and is_cut_short:
            return task.origin.recur
    if (rule.unit, rule.every, rule.weekdays, rule.months) == ("week", 1, _WEEKDAYS.weekdays, ()):
        return "weekdays"
    own = ((rule.weekdays, day.weekday()), (rule.month_days, day.day), (rule.months, day.month))
    if any(named not in ((), (its,)) for named, its in own):
        return None
    # "2months" would be sixty days to it, and these are calendar months.
    months = rule.every * (12 if rule.unit == "year" else 1)
    by_months = {1: "monthly", 2: "bimonthly", 3: "quarterly", 6: "semiannual", 12: "yearly", 24: "biannual"}
    return f"{rule.every}{rule.unit}s" if rule.unit in ("day", "week") else by_months.get(months, f"P{months}M")


def _annotations(notes: Sequence[Note], now: datetime) -> list[Json]:
    """Taskwarrior keys them by their second, so two in one second would become one."""
    found, last = [], None
    for note in notes:
        last = max(note.at or now, last + timedelta(seconds=1)) if last else note.at or now
        found.append({"entry": _stamp(last, UTC), "description": note.text})
    return found


def _stamp(when: When, zone: tzinfo) -> str:
    return f"{first_instant(when, zone):%Y%m%dT%H%M%SZ}"
