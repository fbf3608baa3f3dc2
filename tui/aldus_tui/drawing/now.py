"""The Now pane: one commitment, why, and the time that matters."""

from collections.abc import Callable
from datetime import datetime

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.renderables.digits import Digits

from aldus_cli.features.planner.views import Day
from aldus_cli.model.records import Commitment
from aldus_cli.store.timers import FORGOTTEN_AFTER
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import in_short
from aldus_tui.drawing.row import Row
from aldus_tui.drawing.text import Piece, fit, line, spread

_BIG_FROM = 110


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
            title = spread(line((f"{commitment.id} ", "id"), (commitment.title, "bold")), state, room)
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
    if now - commitment.started_at > FORGOTTEN_AFTER and commitment.started_at.date() != now.date():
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
