"""Where offers come from. A source takes what has been typed and returns whole words, which need not match it yet."""

import os
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from aldus_cli import config, settings
from aldus_cli.model.times import WEEKDAYS

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

DEADLINE_SECONDS = 2.0
_MOST_IDS = 200  # more than are ever offered


class Request(NamedTuple):
    word: str
    earlier: list[str]  # the command's arguments before this one, without its options
    parameter: Any


Offer = tuple[str, str]  # a word, and what it stands for
Source = Callable[[Request], Iterable[Offer]]


def nothing(_: Request) -> list[Offer]:
    return []


def files(_: Request) -> list[Offer]:
    """The shell lists these itself."""
    return []


def folders(_: Request) -> list[Offer]:
    return []


def fixed(words: Iterable[str]) -> Source:
    return lambda _: [(str(word), "") for word in words]


def listed_in(module: str, name: str) -> Source:
    """The members of a table or an enum, whose module is loaded only when they are asked for."""
    return lambda request: fixed(getattr(import_module(f"aldus_cli.{module}"), name))(request)


def named_in_help(request: Request) -> list[Offer]:
    """For a parameter whose help lists its values, as in "json, csv or zip"."""
    text = re.sub(r" \([^)]*\)", "", request.parameter.help or "")
    found = re.search(r"[a-z][\w.-]*(?:(?:,? or |, )[a-z][\w.-]*)+", text)
    return [(word.rstrip("."), "") for word in re.split(",? or |, ", found[0])] if found else []


def _from_vault(read: Callable[["Aldus"], list[Offer]]) -> list[Offer]:
    """Nothing, if the vault is absent, locked, busy or slow. The thread is one that the process need not wait for."""
    from aldus_cli.app import Aldus

    found: list[Offer] = []

    def look() -> None:
        with suppress(Exception), Aldus.open(create=False) as aldus:
            found.extend(read(aldus))

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    thread.join(DEADLINE_SECONDS)
    return list(found)


def stored(read: Callable[["Aldus"], list[Offer]]) -> Source:
    return lambda _: _from_vault(read)


def ids(*sets: str) -> Source:
    """Of the named sets of records, without those that are already on the line. 3,5 is completed after its comma."""

    def source(request: Request) -> list[Offer]:
        head = request.word[: request.word.rfind(",") + 1]
        if not re.fullmatch("[0-9]*", request.word.removeprefix(head)):
            return []
        taken = {number for word in (*request.earlier, head) for number in word.split(",")}
        found = _from_vault(lambda aldus: _titles(aldus, sets, request.word.removeprefix(head)))
        return [(head + id, title) for id, title in found if id not in taken]

    return source


def _titles(aldus: "Aldus", sets: tuple[str, ...], typed: str) -> list[Offer]:
    """The first ones, and any that keep the shell from inserting digits that only those have in common."""
    found = more = aldus.records.titles(*sets, limit=_MOST_IDS, prefix=typed)
    while more and len(found) >= _MOST_IDS:
        shared = os.path.commonprefix([str(id) for id, _ in found])  # noqa: RUF071 (these are no paths)
        more = [] if shared == typed else aldus.records.titles(*sets, limit=1, prefix=typed, but=shared)
        found = found + more
    return [(str(id), title) for id, title in found]


def names(read: Callable[["Aldus"], Iterable[str]]) -> Source:
    return stored(lambda aldus: [(name, "") for name in read(aldus)])


projects = names(lambda aldus: aldus.projects.names())
every_project = names(lambda aldus: aldus.projects.names(archived=True))
tags = names(lambda aldus: aldus.records.tags())
statuses = listed_in("features.records.filters", "STATUSES")
days = fixed(("today", "tomorrow", *WEEKDAYS))


@stored
def revocable(aldus: "Aldus") -> list[Offer]:
    return [(one.ref, one.summary) for one in aldus.gate.recent(100) if one.status in ("waiting", "done")]


@stored
def undoable(aldus: "Aldus") -> list[Offer]:
    log = aldus.history.log(limit=30)
    return [(str(one.id), one.summary) for one in log if one.kind == "command" and not one.undone]


def ids_then_day(request: Request) -> Iterable[Offer]:
    is_id = request.word[:1].isdigit() or not request.earlier
    return ids("open")(request) if is_id else days(request)


def first_only(source: Source) -> Source:
    """For the first word of a parameter that goes on as free text."""
    return lambda request: source(request) if len(request.earlier) == 1 else []


def options_of_question(request: Request) -> list[Offer]:
    def read(aldus: "Aldus") -> list[Offer]:
        questions = aldus.inbox.waiting(replan=False).questions
        asked = next(one for one in questions if request.earlier[0] in (str(one.id), str(one.about)))
        return [(str(position), label) for position, label in enumerate(asked.options, 1)]

    return _from_vault(read)


def marks(request: Request) -> list[Offer]:
    """+project and #tag, also at the end of a quoted sentence. In a mark, a hyphen stands for a space."""
    head = request.word[: request.word.rfind(" ") + 1]
    sign = request.word.removeprefix(head)[:1]
    known = {"+": projects, "#": tags}.get(sign, nothing)(request)
    joined = (name.replace(" ", "-") for name, _ in known)
    return [(head + sign + name, "") for name in joined if re.fullmatch(r"[^\W\d_][\w-]*", name)]


def filter_terms(request: Request) -> Iterable[Offer]:
    key, colon, _ = request.word.partition(":")
    if colon:
        head = request.word[: request.word.rfind(",") + 1] if key == "status" else ""
        return [((head or f"{key}:") + value, "") for value, _ in _TERMS.get(key, nothing)(request)]
    if request.word[:1] in ("+", "#"):
        return marks(request)
    saved = [(f"@{name}", words) for name, words in config.saved_filters(_written()).items()]
    named = [] if request.word else marks(request._replace(word="+"))
    return [*saved, *named, *((f"{key}:", "") for key in _TERMS)]


def config_keys(request: Request) -> list[Offer]:
    if request.word.startswith(config.BINDING):
        from aldus_tui.actions import ACTIONS

        return [(config.BINDING + name, "") for name in ACTIONS]
    own = [(key, value) for key, value in _written().items() if key not in config.KEYS]
    return [*((key, about.help) for key, about in config.KEYS.items()), *own, (config.FILTER, ""), (config.BINDING, "")]


def written_keys(_: Request) -> Iterable[Offer]:
    return _written().items()


def config_values(key: str) -> Source:
    if key == "timezone":
        return fixed(sorted(import_module("zoneinfo").available_timezones()))
    if key == "week_start":
        return fixed(WEEKDAYS)
    read = config.KEYS[key].read if key in config.KEYS else None
    return files if read is config.command else fixed(getattr(read, "options", ()))


def _written() -> dict[str, str]:
    return config.written(settings.config_path())


_TERMS: dict[str, Source] = {
    "project": every_project,
    "tag": tags,
    "status": statuses,
    "kind": listed_in("model.records", "CommitmentKind"),
    "parent": ids("open"),
    **dict.fromkeys(("due", "from", "to", "on"), days),
    "word": nothing,
}
