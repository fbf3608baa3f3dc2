"""The day: what to do now, and the timeline."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.renderables.digits import Digits

from aldus_cli.features.planner.results import Break, Day, Entry
from aldus_cli.model.records import Commitment
from aldus_cli.store.timers import is_forgotten
from aldus_cli.text.voice import Voice
from aldus_cli.wording.days import is_travel
from aldus_cli.wording.records import in_short
from aldus_cli.wording.steps import with_steps
from aldus_tui.drawing.rows import Piece, Row, bar, fit, label, line, spread

_BIG_FROM = 110

_MINUTES_A_LINE = (5, 10, 15, 20, 30, 45, 60)
_LEAST_GAP = timedelta(minutes=10)
_NO_TIME = " " * 6


def now_row(day: Day, say: Voice, clock: Callable[[], datetime], hint: str) -> Row:
    """It reads the clock when it is drawn, so a repaint moves the timer."""
    commitment = day.now.commitment

    def draw(width: int) -> list[Text]:
        now = clock()
        timer = _timer(commitment, day.at, now)
        big = _big(timer or f"{now:%H:%M}", "present" if timer else "muted") if width >= _BIG_FROM else None
        room = width - (big[0].cell_len + 3 if big else 0)
        state: Piece = (f"▶ {'running' if big else timer}", "present") if timer else ""
        if commitment and commitment.started_at and not timer:
            state = (f"▶ left running since {say.when(commitment.started_at)}", "risk")
        if commitment:
            title = spread(line((f"{commitment.id} ", "id"), (with_steps(commitment, say), "bold")), state, room)
            about = f"  ({in_short(commitment, say)})" if big and in_short(commitment, say) else ""
            lines = [title, line(day.now.reason, (about, "muted")), _next_event(day, say, now)]
        else:
            lines = [line((day.now.reason, "bold")), line((hint, "muted")), _next_event(day, say, now)]
        return [line(fit(one, room), "  ", digits) for one, digits in zip(lines, big, strict=True)] if big else lines

    return Row(draw, commitment.id, "commitment", commitment, 3) if commitment else Row(draw, height=3)


def _timer(commitment: Commitment | None, read_at: datetime, now: datetime) -> str:
    """All the time worked on it, this spell included."""
    if commitment is None or commitment.started_at is None:
        return ""
    if is_forgotten(commitment.started_at, now):
        return ""
    began = commitment.started_at.timestamp()
    earlier = commitment.worked_minutes - round(max(read_at.timestamp() - began, 0) / 60)
    seconds = earlier * 60 + max(int(now.timestamp() - began), 0)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _next_event(day: Day, say: Voice, now: datetime) -> Text:
    meetings = [entry for entry in day.timeline if entry.event and entry.event.busy and entry.end > now]
    if not meetings:
        return line(("No more meetings today.", "muted"))
    first = next((entry for entry in meetings if entry.start > now), None)
    entry = first or meetings[0]
    edge = entry.start if first else entry.end
    left = say.minutes(-int((now.timestamp() - edge.timestamp()) // 60))
    title = (entry.event and entry.event.title) or say("(no title)")
    lead = " until " if first else " left of "
    return line(
        (left, "bold"), (lead, "muted"), (title, "meeting"), (f", {'at' if first else 'to'} {edge:%H:%M}", "muted")
    )


def _big(text: str, tone: str) -> list[Text]:
    drawn = "".join(piece.text for piece in Digits(text).render(Style()) if isinstance(piece, Segment))
    return [line((piece, tone)) for piece in drawn.splitlines()]


class Block(NamedTuple):
    start: datetime
    end: datetime
    entry: Entry | None = None  # None is free time
    clashes: bool = False
    pause: str = ""  # what it is kept free for

    @property
    def minutes(self) -> int:
        return round((self.end.timestamp() - self.start.timestamp()) / 60)


def capacity_row(day: Day, say: Voice) -> Row:
    planned, capacity = day.planned_minutes, day.capacity_minutes
    if not planned and not capacity:
        return label(("No working time is left today.", "muted"))
    words = f" {say.minutes(planned)} of {say.minutes(capacity)}{', too much' if planned > capacity else ''}"
    return Row(lambda width: [line(bar(planned, capacity, max(planned, capacity), width - len(words)), words)])


def timeline_rows(day: Day, say: Voice, now: datetime, height: int) -> list[Row]:
    blocks = list(_blocks(day, now))
    fits = (scale for scale in _MINUTES_A_LINE if sum(_lines(block, now, scale) for block in blocks) < height)
    scale = next(fits, None)
    begun = [block for block in blocks if block.start < now.replace(second=0)]
    current = begun[-1] if begun and begun[-1].end > now else None
    rows = [_row(block, say, now, scale, holds_now=block is current) for block in blocks]
    if current is None:
        rows.insert(len(begun), Row(lambda width: [_present(now, width)], kind="present"))
    return rows


def _blocks(day: Day, now: datetime) -> Iterator[Block]:
    """Free time is shown from now on, within the day's hours."""
    opens, closes = day.hours
    free_from = max(opens, now.replace(second=0))
    busy_until: datetime | None = None
    rows: list[Entry | Break] = [*day.timeline, *(one for one in day.breaks if day.timeline and one.end > now)]
    for entry in sorted(rows, key=lambda one: one.start.timestamp()):
        if min(entry.start, closes) - free_from >= _LEAST_GAP:
            yield Block(free_from, min(entry.start, closes))
        if isinstance(entry, Break):
            yield Block(entry.start, entry.end, pause=entry.reason)
            free_from = max(free_from, entry.end)
            continue
        is_busy = bool(entry.commitment or (entry.event and entry.event.busy))
        yield Block(entry.start, entry.end, entry, is_busy and busy_until is not None and entry.start < busy_until)
        free_from = max(free_from, entry.end if is_busy else entry.start)
        busy_until = max(busy_until or entry.end, entry.end) if is_busy else busy_until
    if closes - free_from >= _LEAST_GAP:
        yield Block(free_from, closes)


def _lines(block: Block, now: datetime, scale: int | None) -> int:
    """What is over takes one line, so that the morning does not push the afternoon off the screen."""
    is_aside = block.end <= now or (block.entry and block.entry.event and not block.entry.event.busy)
    return 1 if scale is None or is_aside else max(round(min(block.minutes, 600) / scale), 1)


def _row(block: Block, say: Voice, now: datetime, scale: int | None, *, holds_now: bool) -> Row:
    height, entry = _lines(block, now, scale), block.entry
    draw = partial(_draw, block, say, now, height, holds_now)
    if entry and entry.commitment:
        return Row(draw, (entry.commitment.id, block.start), "commitment", entry.commitment, height + holds_now)
    if entry and entry.event:
        return Row(draw, (entry.event.uid, entry.event.title, block.start), "event", entry, height + holds_now)
    return Row(draw, height=height + holds_now)


def _draw(block: Block, say: Voice, now: datetime, height: int, holds_now: bool, width: int) -> list[Text]:
    entry, is_over = block.entry, block.end <= now
    title: Piece
    if entry and is_travel(entry):
        edge, title = ("░ ", "faint"), (entry.reason, "muted")
    elif entry and entry.commitment:
        edge = ("█ ", "good" if entry.commitment.started_at else "id")
        title = line((f"{entry.commitment.id} ", "id"), with_steps(entry.commitment, say))
    elif entry and entry.event:
        edge = ("▒ " if entry.event.busy else "░ ", "faint" if is_over else "meeting")
        title = (entry.event.title or say("(no title)"), "muted" if is_over else "meeting")
    else:
        edge, title = ("┊ ", "faint"), (block.pause or "free", "muted")
    clock = f"{block.start:%H:%M} " if block.start.date() == now.date() else "  …   "
    # A notch, so that two slots in a row do not run into one.
    opening = (edge[0].replace("█", "▇"), edge[1])
    points = [f"↳ {point.title}" for point in entry.to_raise] if entry else []
    raised = (f"{say('{n} to raise', n=len(points))} " if points else "", "id")
    head = spread(
        title, line(raised, ("clash " * block.clashes, "risk"), (say.minutes(block.minutes), "muted")), width - 8
    )
    lines = [line((clock, "muted" if is_over or not entry else ""), opening, head)]
    under = [*points, entry.reason if entry and not is_travel(entry) else "", *[""] * height]
    lines += [line(_NO_TIME, edge, (text, "muted")) for text in under[: height - 1]]
    if holds_now:
        share = (now.timestamp() - block.start.timestamp()) / 60 / max(block.minutes, 1)
        lines.insert(max(round(share * height), 1), _present(now, width))
    return lines


def _present(now: datetime, width: int) -> Text:
    return line((f"{now:%H:%M} ● now ", "present"), ("─" * (width - 12), "good"))
