"""The day as lines, within one screen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from aldus_cli.commands.layout import table
from aldus_cli.commands.output import PIPED_HEIGHT, Cell, Line, Styled, screen
from aldus_cli.commands.rows import number, record_table
from aldus_cli.core.language.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.core.planning.views import Day, Entry, Now, Risk

_PROMPT_LINES = 2


class Section(NamedTuple):
    title: str
    items: Sequence[Any]
    draw: Callable[[Any, Voice], list[Line]]


def now_lines(now: Now, say: Voice) -> list[Line]:
    if now.commitment is None:
        return [f"{now.reason} {say('Add something: aldus capture TEXT')}"]
    row: list[Cell] = [number(now.commitment), Styled(now.commitment.title, "bold"), Styled(now.reason, "dim")]
    return table([row], main=1, whole=True)


def day_lines(day: Day, say: Voice, *, everything: bool = False) -> Iterator[Line]:
    top: list[Line] = [Styled(say.day(day.date), "bold"), "", Styled(say("Now"), "bold"), *now_lines(day.now, say)]
    yield from top if day.now.commitment else [top[0], *top[3:]]
    every = [
        Section(say("Timeline"), day.timeline, _timeline),
        Section(say("Risks"), day.risks, _risks),
        Section(say("Unscheduled"), day.unscheduled, record_table),
    ]
    sections = [section for section in every if section.items]
    size = screen()
    room = (size.lines if size else PIPED_HEIGHT) - _PROMPT_LINES - len(top) - 2 * len(sections)
    wanted = [len(section.items) for section in sections]
    for section, share in zip(sections, wanted if everything else _shares(wanted, room), strict=True):
        yield from ("", Styled(section.title, "bold"))
        shown = share if share == len(section.items) else max(share - 1, 1)
        yield from section.draw(section.items[:shown], say)
        if left_out := len(section.items) - shown:
            yield Styled(say("  and {n} more: aldus today --all", n=left_out), "dim")


def _shares(wanted: list[int], room: int) -> list[int]:
    """Lines for each section: a short one gets all it wants, and the long ones split the rest."""
    shares = [0] * len(wanted)
    for done, index in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[index] = min(wanted[index], max(room // (len(wanted) - done), 1))
        room -= shares[index]
    return shares


def _timeline(entries: Sequence[Entry], say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [
        [f"{e.start:%H:%M}–{e.end:%H:%M}", number(e.commitment), e.commitment.title, Styled(e.reason, "dim")]
        for e in entries
        if e.commitment
    ]
    return table(rows, main=2)


def _risks(risks: Sequence[Risk], say: Voice) -> list[Line]:
    return table([[number(r.commitment), r.commitment.title, Styled(r.reason, "yellow")] for r in risks], main=1)
