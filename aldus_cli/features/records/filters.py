"""The words after `list`. Every condition must hold, except that several projects, statuses or kinds mean any of them.

A filter that Taskwarrior has and Aldus lacks is refused with what to type instead. As words, it would match nothing.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from aldus_cli.features import values
from aldus_cli.features.records import references
from aldus_cli.model.errors import InvalidInput, NotFound
from aldus_cli.model.records import (
    Commitment,
    CommitmentKind,
    Decision,
    DecisionState,
    MemoryKind,
    MemoryState,
    Project,
    Record,
    Status,
    ThoughtKind,
    ThoughtState,
)
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import people, projects
from aldus_cli.store.agenda import Outline
from aldus_cli.store.workspace import Workspace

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
    "recur": "the `repeat` field of `aldus list --json`",
}
_BY_VIRTUAL_TAG = {
    "PENDING": "status:open", "COMPLETED": "status:completed", "DELETED": "status:cancelled",
    "ACTIVE": "status:started", "WAITING": "status:snoozed", "BLOCKED": "status:blocked",
    "UNBLOCKED": "status.not:blocked status:open", "READY": "`aldus today`", "SCHEDULED": _DAYS,
    "DUE": "'due:in 7 days'", "TODAY": "due:today", "DUETODAY": "due:today", "TOMORROW": "due:tomorrow",
    "YESTERDAY": "due:yesterday", "WEEK": "'due:this week'", "MONTH": "'due:this month'", "YEAR": "'due:this year'",
    "PROJECT": "project.not:none", "PRIORITY": "priority:H,L", "TAGGED": "tag:NAME",
}  # fmt: skip

Test = Callable[[Any], bool]  # of a record, or of the part of one that `_KNOWN` lists


class _Closed(NamedTuple):
    status: Status


# A condition on anything else is taken to hold, so what fails on these parts fails on the whole record too.
_KNOWN: dict[type, set[str]] = {
    Outline: {"project", "tag", "word", "importance", "kind", "parent", "due", "due.before", "due.after"},
    _Closed: {"status"},
}

STATUSES = sorted(
    {"open", "started", "snoozed", "blocked", "waiting", *Status, *ThoughtState, *DecisionState, *MemoryState}
)
_STATUS_ALIASES = {"done": "completed", "canceled": "cancelled", "pending": "open", "unconfirmed": "candidate"}
KINDS = [*CommitmentKind, *ThoughtKind, *MemoryKind]
_KEYS = {key: key for key in (*_KNOWN[Outline], "status", "from", "to", "on", "person")}


def _refuse_foreign(term: str) -> None:
    if term == "-OVERDUE":
        raise InvalidInput("A missed date is a risk here. Use status:open status.not:risk.")
    if instead := _instead(term):
        shown = excerpt(term)
        raise InvalidInput(f"“{shown}” is not a filter. Use {instead}. To look for the text, use word:{shown}.")


def _for_status(name: str, statuses: Sequence[str]) -> str:
    if name.strip().lower() == "overdue":
        return _MISSED
    return f"“{excerpt(name)}” is not a status. Choose from: {', '.join(statuses)}."


def _for_project(term: str, name: str) -> str:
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


_KEYS |= {"pro": "project", "proj": "project", "tags": "tag", "priority": "importance", "pri": "importance"}
_PRIORITIES = {"h": (4, 5), "m": (3,), "l": (1, 2), "": (3,)}
_DEEPEST = 20


class Filter:
    def __init__(self, ws: Workspace, terms: Iterable[str]) -> None:
        self._ws = ws
        self.projects: set[str | None] = set()  # every one that it names, wanted or not
        self.statuses: set[str] = set()  # likewise
        self.keys: set[str] = set()  # of its conditions
        left = [word for term in expanded(terms, ws.settings.filters) for word in _apart(term)][::-1]
        self.matches: Test = self._either(left, 0)
        if left:
            raise _unpaired()

    @property
    def narrows(self) -> bool:
        """Whether a commitment's outline can show that it does not match."""
        return not self.keys.isdisjoint(_KNOWN[Outline])

    @property
    def takes_closed(self) -> bool:
        return any(self.matches(_Closed(status)) for status in (Status.COMPLETED, Status.CANCELLED, Status.PAST))

    def _on(self, keys: set[str], test: Test) -> Test:
        self.keys |= keys
        unknown = tuple(part for part, known in _KNOWN.items() if known.isdisjoint(keys) or keys - known)
        return lambda one: isinstance(one, unknown) or test(one)

    def _either(self, left: list[str], depth: int) -> Test:
        sides = [self._all(left, depth)]
        while left and left[-1].lower() == "or":
            left.pop()
            sides.append(self._all(left, depth))
        if len(sides) == 1:
            return _all_of(sides[0])
        if not all(sides):
            raise InvalidInput("“or” needs a filter on each side. To look for the text, use word:or.")
        return _any_of([_all_of(side) for side in sides])

    def _all(self, left: list[str], depth: int) -> list[Test]:
        tests: list[Test] = []
        choices: dict[str, list[Test]] = {}
        bounds: list[tuple[str, str]] = []
        while left and left[-1].lower() not in ("or", ")"):
            if (term := left.pop()) == "(":
                tests.append(self._group(left, depth + 1))
                continue
            if term.lower() == "and" and (left or tests or choices or bounds):
                continue
            key, value, is_wanted = _split(term)
            keys = set() if key == "word" and not value.strip() else {key}
            if not is_wanted:
                tests.append(self._on(keys, _none_of(self._test(term, key, value))))
            elif key in ("project", "status", "importance", "kind", "parent"):
                choices.setdefault(key, []).append(self._on(keys, self._test(term, key, value)))
            elif key in ("from", "to", "on", "due") and not values.is_none(value):
                bounds.append((key, value))
            else:
                tests.append(self._on(keys, self._test(term, key, value)))
        if bounds:
            tests.append(self._on({key for key, _ in bounds}, _within(self._ws, bounds)))
        return [*map(_any_of, choices.values()), *tests]

    def _group(self, left: list[str], depth: int) -> Test:
        if depth > _DEEPEST:
            raise InvalidInput(f"A filter's brackets go at most {_DEEPEST} deep.")
        test = self._either(left, depth)
        if not left:
            raise _unpaired()
        left.pop()
        return test

    def _test(self, term: str, key: str, value: str) -> Test:
        match key:
            case "project":
                names = self._projects(term, value)
                return lambda record: record.project in names
            case "tag":
                tags = set(values.tags([value]))
                return lambda record: tags.issubset(record.tags)
            case "status":
                statuses = {_status(name) for name in value.split(",")}
                self.statuses |= statuses
                return lambda record: not statuses.isdisjoint(_statuses(record))
            case "importance":
                levels = {n for one in value.split(",") for n in _levels(one)}
                return lambda record: isinstance(record, Commitment | Outline) and record.importance in levels
            case "kind":
                kinds = {_kind(name) for name in value.split(",")}
                return lambda record: getattr(record, "kind", None) in kinds
            case "parent":
                parent = None if values.is_none(value) else references.number_of(self._ws, value, "commitments")
                return lambda record: getattr(record, "parent", None) == parent
            case "person":
                return _with_person(self._ws, value)
            case "word":
                words = value.casefold().split()
                return lambda record: all(word in record.text.casefold() for word in words)
            case "due" if values.is_none(value):
                return lambda record: not getattr(record, "deadline", None)
            case "due.before" | "due.after":
                return _due(self._ws, value, before=key == "due.before")
        return _within(self._ws, [(key, value)])

    def _projects(self, term: str, name: str) -> set[str | None]:
        if values.is_none(name):
            return {None}
        known = projects.seen_by(self._ws.vault, self._ws.actor)
        own, found = projects.find(known, name), family_of(known, name)
        if not found:
            raise NotFound(_for_project(term, name))
        self.projects.update(one.name for one in ([own] if own else found))
        return {one.name for one in found}


def parse(ws: Workspace, terms: Iterable[str]) -> Filter:
    return Filter(ws, terms)


def family_of(known: Sequence[Project], name: str) -> list[Project]:
    """A project and those under it, as work.atlas is under work, which need not be a project itself."""
    own = projects.find(known, name)
    stem = own.name if own else name

    def is_under(project: Project) -> bool:
        parents = (Project(project.name[:at]) for at, letter in enumerate(project.name) if letter == ".")
        return projects.find(parents, stem) is not None

    twins = [t for n in (own.name, *own.aliases) for t in projects.named(known, n)] if own else []
    return [one for one in known if one in twins or is_under(one)]


def between(first: date, last: date, *, deadlines_only: bool = False) -> Test:
    return lambda record: any(
        day_of(start) <= last and first <= day_of(end)
        for start, end in _spans(record, deadlines_only=deadlines_only)
        if start and end
    )


def expanded(terms: Iterable[str], saved: Mapping[str, Sequence[str]]) -> list[str]:
    """With each @name replaced by the words that are saved under it, once."""
    found: list[str] = []
    seen: set[str] = set()
    left: list[tuple[str, tuple[str, ...]]] = [(term, ()) for term in reversed(list(terms))]
    while left:
        term, within = left.pop()
        if not re.fullmatch(r"@\w[\w-]*", term):
            found.append(term)
        elif (name := _saved_name(term, saved, within)) not in seen:
            seen.add(name)
            words = ["(", *saved[name], ")"] if "or" in map(str.lower, saved[name]) else saved[name]
            left += [(word, (*within, name)) for word in reversed(words)]
    return found


def _saved_name(term: str, saved: Mapping[str, object], within: tuple[str, ...]) -> str:
    name, shown = term[1:].lower(), excerpt(term)
    if name in within:
        loop = " → ".join(f"@{one}" for one in (*within[within.index(name) :], name))
        raise InvalidInput(f"Saved filters make a loop: {loop}. Change one: aldus config set filters.{within[-1]}")
    if name not in saved:
        user = f", which @{within[-1]} uses" if within else ""
        raise InvalidInput(
            f"There is no saved filter {shown}{user}. `aldus config` lists them, and word:{shown} looks for the text."
        )
    return name


def _apart(term: str) -> list[str]:
    """Brackets that group, apart from what they hold. In "(draft)" they are text."""
    if re.fullmatch(r"(?is)\(\s*(?:[-+#]\w|[a-z.]+:|.*\s(?:or|and)\s).*\)", term):
        return [word for word in re.split(r"([()])|\s+", term) if word]
    inner = term.lstrip("(")
    if term.count("(") == term.count(")") or inner.lower().startswith("word:"):
        return [term]
    bare = inner.rstrip(")")
    return [*"(" * (len(term) - len(inner)), *filter(None, [bare]), *")" * (len(inner) - len(bare))]


def _unpaired() -> InvalidInput:
    return InvalidInput("A bracket in the filter has no partner. To look for one, put word: before the text.")


def _split(term: str) -> tuple[str, str, bool]:
    """Its key and value, and whether records are to match it or not to."""
    if re.match(r"-[+#]?[^\W\d]", term) and not term[1:].isupper() and term != "-h":
        key, value, is_wanted = _split(term[1:])
        return "tag" if value == term[1:] else key, value, not is_wanted
    name, colon, value = term.partition(":")
    if colon and (known := _KEYS.get(name.lower().removesuffix(".not"))):
        return known, value, not name.lower().endswith(".not")
    if term[:1] in ("+", "#") and term[1:2].isalpha():
        return "project" if term[0] == "+" else "tag", term[1:], True
    if colon or not term[:1].isalnum() or term.lower() == "xor":
        _refuse_foreign(term)
    return "word", term, True


def _status(name: str) -> str:
    status = _STATUS_ALIASES.get(name.strip().lower(), name.strip().lower())
    if status not in STATUSES:
        raise InvalidInput(_for_status(name, STATUSES))
    return status


def _kind(name: str) -> str:
    if (kind := name.strip().lower()) not in KINDS:
        raise InvalidInput(f"“{excerpt(name)}” is not a kind. For commitments, they are {', '.join(CommitmentKind)}.")
    return kind


def _with_person(ws: Workspace, name: str) -> Test:
    """A name that nobody has finds nothing, as a hidden one does for an assistant."""
    directory = people.known(ws.vault, ws.actor)
    whose, wanted = people.owners(ws.vault, directory), directory.called(name)
    if values.is_none(name):
        return lambda record: not whose(record)
    return lambda record: any(person in wanted for person in whose(record))


def _levels(name: str) -> tuple[int, ...]:
    return _PRIORITIES.get(name.strip().lower()) or (values.importance(name),)


def _within(ws: Workspace, bounds: Sequence[tuple[str, str]]) -> Test:
    """They narrow one period, so that the same date of a record has to meet them all."""
    first, last = date.min, date.max
    for key, value in bounds:
        start, end = values.period(ws, value)
        if key in ("from", "on"):
            first = max(first, day_of(start))
        if key in ("to", "on", "due"):
            last = min(last, day_of(end or start))
    return between(first, last, deadlines_only=any(key == "due" for key, _ in bounds))


def _due(ws: Workspace, value: str, *, before: bool) -> Test:
    """The day or period that is named is itself left out."""
    start, end = (ws.now(), None) if value.strip().lower() == "now" else values.period(ws, value)
    edge = first_instant(start, ws.zone) if before else last_instant(end or start, ws.zone)

    def test(record: Record | Outline) -> bool:
        if not (isinstance(record, Commitment | Outline) and (deadline := record.deadline)):
            return False
        if isinstance(deadline, datetime):
            return deadline < edge if before else deadline > edge or (deadline == edge and edge != start)
        return (last_instant(deadline, ws.zone) <= edge) == before

    return test


def _all_of(tests: Sequence[Test]) -> Test:
    return tests[0] if len(tests) == 1 else lambda record: all(test(record) for test in tests)


def _any_of(tests: Sequence[Test]) -> Test:
    return tests[0] if len(tests) == 1 else lambda record: any(test(record) for test in tests)


def _none_of(test: Test) -> Test:
    return lambda record: not test(record)


def _statuses(record: Record | _Closed) -> set[str]:
    if isinstance(record, _Closed):
        return {record.status}
    names = {"open"} if record.is_open else set()
    if isinstance(record, Commitment):
        held = {"snoozed": record.snoozed_until, "blocked": record.blocked_by, "waiting": record.follow_up}
        return (
            names
            | {record.status}
            | {name for name, holds in (held | {"started": record.started_at}).items() if names and holds}
        )
    return names | {getattr(record, "state", "")}


def _spans(record: Record | Outline, *, deadlines_only: bool) -> list[tuple[When | None, When | None]]:
    if not isinstance(record, Commitment | Outline):
        made = record.decided_at if isinstance(record, Decision) else record.created_at
        return [(made, made)]
    spans = [(record.deadline, record.deadline)]
    if deadlines_only or isinstance(record, Outline):
        return spans
    window = (record.window_start, record.window_end or record.window_start)
    return [*spans, window, (record.slot_start, record.slot_start), (record.closed_at, record.closed_at)]
