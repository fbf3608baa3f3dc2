"""The day as lines, within one screen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from aldus_cli.cli.output import GAP, PIPED_HEIGHT, Cell, Line, Styled, cut, screen, table, wrapped
from aldus_cli.cli.record_lines import about, number, record_table
from aldus_cli.model.records import Commitment
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice
from aldus_cli.wording.steps import titled, with_steps
from aldus_cli.wording.text import visible

if TYPE_CHECKING:
    from aldus_cli.features.planner.results import Day, Entry, Now, Risk

_PROMPT_LINES = 1
_LINE_TITLE = 40


class Section(NamedTuple):
    title: str
    items: Sequence[Any]
    draw: Callable[[Any, Voice], list[Line]]
    lines_each: int = 1


def now_lines(now: Now, say: Voice) -> list[Line]:
    if now.commitment is None:
        return [now.reason if now.is_away else f"{now.reason} {say('Add something: aldus capture TEXT')}"]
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


def day_lines(day: Day, say: Voice, *, everything: bool = False) -> Iterator[Line]:
    now = now_lines(day.now, say)
    at_risk = {risk.commitment.id for risk in day.risks}
    # The morning's meetings must not push the afternoon off the screen.
    coming = [entry for entry in day.timeline if everything or entry.end > day.at]
    # An appointment on a later day has its time, and is no backlog.
    backlog = [c for c in day.unscheduled if c.id not in at_risk and (everything or not _is_set_for_later(c, day))]
    rows = [row for entry in coming for row in (_entry_row(entry, say), *_points(entry, say))]
    sections = [
        Section(say("Timeline"), rows, lambda shown, _: table(shown, main=2)),
        Section(say("Any time"), day.anytime, record_table),
        Section(say("Risks"), day.risks, risk_lines, lines_each=3),
        Section(say("Unscheduled"), backlog, record_table),
    ]
    top = [*_heading(day, say), *(["", Styled(say("Now"), "bold"), *now] if day.now.commitment else now)]
    return _fitted(top, sections, say, "today", everything=everything, abridged=day.is_abridged)


def _is_set_for_later(commitment: Commitment, day: Day) -> bool:
    return commitment.fixed_at is not None and commitment.fixed_at > day.at


def plan_lines(day: Day, say: Voice, *, everything: bool = False) -> Iterator[Line]:
    def rows(commitments: Sequence[Commitment]) -> list[list[Cell]]:
        wanted = {commitment.id for commitment in commitments}
        placed = [
            _entry_row(entry, say) for entry in day.timeline if entry.commitment and entry.commitment.id in wanted
        ]
        return placed + [[say("no slot"), number(c), titled(c), about(c, say)] for c in commitments if not c.slot_start]

    sections = [
        Section(say("Core: must happen"), rows(day.core), lambda shown, _: table(shown, main=2)),
        Section(say("Optional: fits"), rows(day.optional), lambda shown, _: table(shown, main=2)),
        Section(say("Any time"), day.anytime, record_table),
        Section(say("Risks"), day.risks, risk_lines, lines_each=3),
        Section(say("Deferred"), day.deferred, record_table),
    ]
    top = _heading(day, say) + ([] if day.now.commitment else now_lines(day.now, say))
    return _fitted(top, sections, say, "plan", everything=everything)


def risk_lines(risks: Sequence[Risk], say: Voice) -> list[Line]:
    titles = table([[number(risk.commitment), titled(risk.commitment)] for risk in risks], main=1)
    indent = GAP * 2 + " " * max((len(number(risk.commitment).text) for risk in risks), default=0)
    lines: list[Line] = []
    for title, risk in zip(titles, risks, strict=True):
        under: list[list[Cell]] = [["", Styled(risk.reason, "yellow")], ["", Styled(risk.way_out, "dim")]]
        lines += [title, *table(under, 1, indent=indent)]
    return lines


def _heading(day: Day, say: Voice) -> list[Line]:
    load = say(
        "{planned} planned of {capacity}",
        planned=say.minutes(day.planned_minutes),
        capacity=say.minutes(day.capacity_minutes),
    )
    lines: list[Line] = [
        [Styled(say.day(day.date), "bold"), Styled(f"{GAP}{load}" if day.capacity_minutes else "", "dim")]
    ]
    if day.all_day:
        lines += table(
            [["", say("All day: {titles}", titles=say(", ").join(e.title for e in day.all_day))]], 1, indent=""
        )
    return [*lines, *(Styled(piece, "yellow") for note in day.notes for piece in wrapped(note))]


def _fitted(
    top: list[Line], every: list[Section], say: Voice, command: str, *, everything: bool, abridged: bool = False
) -> Iterator[Line]:
    yield from top
    sections, size = [section for section in every if section.items], screen()
    wanted = [len(section.items) * section.lines_each for section in sections]
    # A pipe has no height, but a list of thousands is no use there either.
    room = (size.lines if size else PIPED_HEIGHT) - _PROMPT_LINES - len(top) - 2 * len(sections)
    for section, want, share in zip(sections, wanted, wanted if everything else _shares(wanted, room), strict=True):
        least = 0 if section is every[-1] and len(sections) > 1 else 1
        shown = len(section.items) if share == want else max((share - 1) // section.lines_each, least)
        left_out = len(section.items) - shown
        if not shown:
            where = f"{'' if abridged else f'{left_out} · '}aldus {command} --all"
            yield ""
            yield [Styled(section.title, "bold"), Styled(GAP + where, "dim")]
            continue
        yield from ("", Styled(section.title, "bold"))
        yield from section.draw(section.items[:shown], say)
        if abridged and section is not every[0] and (left_out or section is every[-1]):
            yield Styled(say("  and more: aldus {command} --all", command=command), "dim")
        elif left_out:
            yield Styled(say("  and {n} more: aldus {command} --all", n=left_out, command=command), "dim")


def _shares(wanted: list[int], room: int) -> list[int]:
    """Lines for each section. The last is the backlog, and gets what the others leave, or one line."""
    shares = [0] * len(wanted)
    kept_for_last = min(wanted[-1], 1) if wanted else 0
    others = sorted(range(len(wanted) - 1), key=wanted.__getitem__)
    for done, index in enumerate(others):
        shares[index] = min(wanted[index], max((room - kept_for_last) // (len(others) - done), 1))
        room -= shares[index]
    return [*shares[:-1], min(wanted[-1], max(room, 1))] if wanted else []


def _points(entry: Entry, say: Voice) -> list[list[Cell]]:
    return [["", number(point), f"↳ {point.title}", Styled(say("to raise"), "dim")] for point in entry.to_raise]


def _entry_row(entry: Entry, say: Voice) -> list[Cell]:
    ends = entry.end - timedelta(minutes=1)
    span = "–".join(
        f"{at:%H:%M}" if on.date() == say.today else "  …  "
        for at, on in ((entry.start, entry.start), (entry.end, ends))
    )
    reason = Styled(entry.reason, "dim")
    if entry.commitment:
        return [span, number(entry.commitment), with_steps(entry.commitment, say), reason]
    return [span, "", Styled((entry.event and entry.event.title) or say("(no title)"), "green"), reason]
