"""The day as lines. What can wait is cut to fit one screen."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any

from aldus_cli.cli.output import GAP, PIPED_HEIGHT, Cell, Line, Styled, cut, screen, table, width, wrapped
from aldus_cli.cli.record_lines import about, number, record_table
from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice
from aldus_cli.wording.days import backlog, clashes, is_travel, title_of
from aldus_cli.wording.steps import titled, with_steps
from aldus_cli.wording.text import visible

if TYPE_CHECKING:
    from aldus_cli.features.planner.results import Day, Entry, Now, Risk

_PROMPT_LINES = 1
_LINE_TITLE = 40
FEW, _MANY, _ALL, _ROUNDS = 3, 200, sys.maxsize, 5


@dataclass
class Section:
    """The screen is shared out in rounds. `rounds` says how many of its items a section may have after each."""

    title: str
    items: Sequence[Any]
    draw: Callable[[Any, Voice], list[Line]]
    rounds: tuple[int, ...] = ()
    more: int | None = 0  # how many a long list has beyond `items`, if that is known
    summary: str = ""  # in place of its items, where there is no room for any
    shown: int = 0

    def lines(self, say: Voice, command: str) -> list[Line]:
        left_out = len(self.items) - self.shown + (self.more or 0)
        if not self.shown:
            count = "" if self.more is None else f"{left_out} · "
            rest, size = visible(f"{count}{self.summary or f'aldus {command} --all'}"), screen()
            rest = cut(rest, max(size.columns - width(self.title + GAP), 1)) if size else rest
            return [[Styled(self.title, "bold"), Styled(GAP + rest, "dim")]]
        lines = [Styled(self.title, "bold"), *self.draw(self.items[: self.shown], say)]
        if self.more is None:
            lines.append(Styled(say("  and more: aldus {command} --all", command=command), "dim"))
        elif left_out:
            lines.append(Styled(say("  and {n} more: aldus {command} --all", n=left_out, command=command), "dim"))
        return lines


def now_lines(now: Now, say: Voice) -> list[Line]:
    if now.commitment is None:
        return [*wrapped(now.reason if now.is_away else f"{now.reason} {say('Add something: aldus capture TEXT')}")]
    row: list[Cell] = [
        number(now.commitment),
        Styled(with_steps(now.commitment, say), "bold"),
        Styled(now.reason, "dim"),
    ]
    return table([row], main=1, whole=True)


def now_line(now: Now, say: Voice) -> str:
    if now.commitment is None:
        return now.reason
    commitment = now.commitment
    extra = say.minutes(commitment.worked_minutes) if commitment.started_at else ""
    if commitment.fixed_at and not extra:
        extra = say.near(commitment.fixed_at)
    return f"{commitment.id} {cut(visible(excerpt(commitment.title)), _LINE_TITLE)}{f' ({extra})' if extra else ''}"


def day_lines(day: Day, say: Voice, *, everything: bool = False) -> list[Line]:
    """Another day than today has no Now, and nothing of what is not on it."""
    is_today = day.date == say.today
    # The morning's meetings must not push the afternoon off the screen.
    rows = _timeline(day, say, since=day.at if is_today and not everything else None)
    now = [day.now] if is_today and day.now.commitment else []
    sections = [
        _overflow(day, say),
        Section(say("Now"), now, lambda shown, _: now_lines(shown[0], say), (1,)),
        Section(say("Timeline"), rows, _slot_table, (_ALL,)),
        *_beside_the_timeline(day, [one for one in day.anytime if not _rings_at(one, day)], say),
    ]
    top = _heading(day, say)
    if not is_today:
        is_empty = not (rows or day.anytime or day.overflow or day.done or day.all_day)
        top += [say("Nothing is planned.")] * is_empty
        return _fitted(top, sections, say, f"day {day.date}", everything=everything)
    (later, undated), more = backlog(day), None if day.more_unscheduled else 0
    sections += [
        Section(say("Later"), later, record_table, (0, 0, 0, 0, FEW), more),
        Section(say("Unscheduled"), undated, record_table, (0, 0, 0, 0, _MANY), more),
    ]
    return _fitted(top + ([] if now else now_lines(day.now, say)), sections, say, "today", everything=everything)


def plan_lines(day: Day, say: Voice, *, everything: bool = False) -> list[Line]:
    no_room = {one.id for one in day.overflow}

    def rows(commitments: Sequence[Commitment]) -> list[list[Cell]]:
        wanted = {commitment.id for commitment in commitments}
        placed = [_entry_row(one, day, say) for one in day.timeline if one.commitment and one.commitment.id in wanted]
        rest = (one for one in commitments if not one.slot_start and one.id not in no_room)
        return placed + [[say("no slot"), number(one), titled(one), about(one, say)] for one in rest]

    deferred = [one for one in day.deferred if one.id not in no_room]
    sections = [
        _overflow(day, say),
        Section(say("Core: must happen"), rows(day.core), _slot_table, (1, 4, _MANY)),
        Section(say("Optional: fits"), rows(day.optional), _slot_table, (0, 2, _MANY)),
        *_beside_the_timeline(day, day.anytime, say),
        Section(say("Deferred"), deferred, record_table, (0, 0, 0, 0, _MANY), day.more_unscheduled),
    ]
    top = _heading(day, say) + ([] if day.now.commitment else now_lines(day.now, say))
    return _fitted(top, sections, say, "plan", everything=everything)


def _overflow(day: Day, say: Voice) -> Section:
    title = say("No room today" if day.date == say.today else "No room that day")
    return Section(title, day.ways_out, _overflow_lines, (_ALL,), day.more_overflow)


def _overflow_lines(found: Sequence[Risk], say: Voice) -> list[Line]:
    """All are named, and the first few explained."""
    return risk_lines([*found[:FEW], *(replace(one, reason="", way_out="") for one in found[FEW:])], say)


def _titles(found: Sequence[Commitment], say: Voice) -> str:
    return say(", ").join(excerpt(one.title, _LINE_TITLE) for one in found[:5]) + "…" * bool(found[5:])


def _beside_the_timeline(day: Day, anytime: Sequence[Commitment], say: Voice) -> list[Section]:
    return [
        Section(say("Any time"), anytime, record_table, (12,)),
        Section(say("Risks"), day.risks, risk_lines, (FEW,), day.more_risks),
        Section(say("Done"), day.done, _done_table, (0, 0, 0, 0, 8), summary=_titles(day.done, say)),
    ]


def risk_lines(risks: Sequence[Risk], say: Voice) -> list[Line]:
    titles = table([[number(risk.commitment), titled(risk.commitment)] for risk in risks], main=1)
    indent = GAP * 2 + " " * max((len(number(risk.commitment).text) for risk in risks), default=0)
    lines: list[Line] = []
    for title, risk in zip(titles, risks, strict=True):
        said = ((risk.reason, "yellow"), (risk.way_out, "dim"))
        lines += [title, *(Styled(piece, style) for text, style in said if text for piece in wrapped(text, indent))]
    return lines


def _slot_table(rows: Sequence[list[Cell]], say: Voice) -> list[Line]:
    return table(rows, main=2)


def _done_table(done: Sequence[Commitment], say: Voice) -> list[Line]:
    worked = [say("{time} worked", time=say.minutes(one.worked_minutes)) if one.worked_minutes else "" for one in done]
    rows: list[list[Cell]] = [
        [number(one), Styled("✓", "green"), Styled(titled(one), "dim"), Styled(time, "dim")]
        for one, time in zip(done, worked, strict=True)
    ]
    return table(rows, main=2)


def _heading(day: Day, say: Voice) -> list[Line]:
    load = say(
        "{planned} planned of {capacity}",
        planned=say.roughly(day.planned_minutes),
        capacity=say.roughly(day.capacity_minutes),
    )
    lines: list[Line] = [
        [Styled(say.day(day.date), "bold"), Styled(f"{GAP}{load}" if day.capacity_minutes else "", "dim")]
    ]
    if day.all_day:
        lines += table(
            [["", say("All day: {titles}", titles=say(", ").join(e.title for e in day.all_day))]], 1, indent=""
        )
    return [*lines, *(Styled(piece, "yellow") for note in day.notes for piece in wrapped(note))]


def _fitted(top: list[Line], every: list[Section], say: Voice, command: str, *, everything: bool) -> list[Line]:
    """The first round is had however small the screen is."""
    sections, size = [section for section in every if section.items], screen()
    for section in sections:
        section.shown = len(section.items) if everything else min(len(section.items), section.rounds[0])
    drawn = [section.lines(say, command) for section in sections]

    def card() -> Iterator[Line]:
        yield from top
        for at, lines in enumerate(drawn):
            # Those that are only a line stand together.
            yield from lines if at and not (sections[at].shown or sections[at - 1].shown) else ["", *lines]

    # A pipe has no height, but a list of thousands is no use there either.
    room = (size.lines if size else PIPED_HEIGHT) - _PROMPT_LINES
    for turn in () if everything else range(1, _ROUNDS):
        for at, section in enumerate(sections):
            fits = section.shown, drawn[at]
            for section.shown in range(section.shown + 1, min(len(section.items), section.rounds[: turn + 1][-1]) + 1):  # noqa: B020
                drawn[at] = section.lines(say, command)
                # The last item takes the place of "and 1 more", so one line over may yet fit.
                if (over := sum(1 for _ in card()) - room) <= 0:
                    fits = section.shown, drawn[at]
                elif over > 1:
                    break
            section.shown, drawn[at] = fits
    return [*card()]


def _timeline(day: Day, say: Voice, since: datetime | None) -> list[list[Cell]]:
    entries = [entry for entry in day.timeline if not since or entry.end > since]
    timed = [(entry.start, [_entry_row(entry, day, say), *_points(entry, say)]) for entry in entries]
    for one in (one for one in day.breaks if entries and (not since or one.end > since)):
        timed.append(
            (one.start, [[Styled(_span(one.start, one.end, day.date), "dim"), "", Styled(one.reason, "dim"), ""]])
        )
    # One whose time has passed is still open, so it stays in view.
    reminders: list[tuple[datetime, list[list[Cell]]]] = [
        (at, [[f"{at:%H:%M}      ", number(due), titled(due), _reminder_note(due, say)]])
        for due in day.anytime
        if (at := _rings_at(due, day))
    ]
    return [row for _, rows in sorted(reminders + timed, key=lambda pair: pair[0].timestamp()) for row in rows]


def _reminder_note(one: Commitment, say: Voice) -> Styled:
    if one.misses:
        return Styled(say("; ").join([say("reminder"), say("last one missed")]), "yellow")
    return Styled(say("reminder"), "dim")


def _rings_at(one: Commitment, day: Day) -> datetime | None:
    """The time of a reminder that has one on this day."""
    at = one.fixed_at.astimezone(day.at.tzinfo) if one.kind == CommitmentKind.REMINDER and one.fixed_at else None
    return at if at and at.date() == day.date else None


def _points(entry: Entry, say: Voice) -> list[list[Cell]]:
    return [["", number(point), f"↳ {point.title}", Styled(say("to raise"), "dim")] for point in entry.to_raise]


def _span(start: datetime, end: datetime, day: date) -> str:
    edges = ((start, start), (end, end - timedelta(minutes=1)))
    return "–".join(f"{at:%H:%M}" if on.date() == day else "  …  " for at, on in edges)


def _entry_row(entry: Entry, day: Day, say: Voice) -> list[Cell]:
    span, reason = _span(entry.start, entry.end, day.date), Styled(entry.reason, "dim")
    if clashes(entry, day):
        reason = Styled(say("; ").join([say("clashes"), entry.reason]), "yellow")
    if is_travel(entry):
        return [span, "", Styled(entry.reason, "dim"), ""]
    if entry.commitment:
        return [span, number(entry.commitment), with_steps(entry.commitment, say), reason]
    return [span, "", Styled(title_of(entry, say), "green"), reason]
