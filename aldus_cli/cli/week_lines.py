"""A week as lines: each day's load, with what is on it."""

from collections.abc import Iterator, Sequence

from aldus_cli.cli.day_lines import FEW, Section, risk_lines
from aldus_cli.cli.output import GAP, Cell, Line, Styled, cut, screen, table, width
from aldus_cli.features.planner.results import DayLoad, Week
from aldus_cli.text.voice import Voice
from aldus_cli.wording.days import Item, items
from aldus_cli.wording.records import load
from aldus_cli.wording.text import visible

_BAR_CELLS, _LONGEST_TITLE = 16, 36
_PIPED_WIDTH, _PIPED_LINES_A_DAY = 100, 12
_BETWEEN = " · "
_STYLES = {"overflow": "yellow", "due": "yellow", "fixed": "green"}


def week_lines(week: Week, say: Voice, *, everything: bool = False) -> Iterator[Line]:
    longest = max(min(max(day.planned_minutes, day.capacity_minutes), 16 * 60) for day in week.days) or 1
    rows: list[list[Cell]] = [
        [Styled(say.day(day.date), "bold"), _bar(day, longest), Styled(load(day, say), "dim")] for day in week.days
    ]
    shown = len(week.risks) if everything else min(len(week.risks), FEW)
    risks = ["", *Section(say("Risks"), week.risks, risk_lines, shown=shown).lines(say, "week")] if shown else []
    size = screen()
    most = max((size.lines - 1 - len(risks)) // len(rows) - 1, 2) if size else _PIPED_LINES_A_DAY
    for row, day in zip(table(rows, 2, indent=""), week.days, strict=True):
        yield row
        found = [*items(day, say)]
        yield from (
            _listed(found, say) if everything else _packed(found, size.columns if size else _PIPED_WIDTH, most, say)
        )
    yield from risks


def _listed(found: Sequence[Item], say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [
        [Styled(item.lead, _STYLES.get(item.kind, "dim")), Styled(_id(item), "cyan"), item.title] for item in found
    ]
    return table(rows, main=2)


def _packed(found: Sequence[Item], columns: int, most: int, say: Voice) -> list[Line]:
    """Several to a line, in at most so many lines."""
    lines: list[list[Cell]] = []
    used = columns
    for at, item in enumerate(found):
        title = cut(visible(item.title), max(min(_LONGEST_TITLE, columns - 24), 4))
        pieces = [
            Styled(f"{item.lead} " if item.lead and item.kind != "work" else "", _STYLES.get(item.kind, "")),
            Styled(title),
            Styled(f" {item.lead}" if item.kind == "work" else "", "dim"),
            Styled(f" [{_id(item)}]" if _id(item) else "", "cyan"),
        ]
        more = say("  and {n} more", n=len(found) - at)
        needs = sum(width(piece.text) for piece in pieces)
        kept = width(more) if len(lines) == most and at < len(found) - 1 else 0
        if used + len(_BETWEEN) + needs + kept <= columns:
            lines[-1] += [Styled(_BETWEEN, "dim"), *pieces]
            used += len(_BETWEEN) + needs
        elif len(lines) < most:
            lines.append([GAP, *pieces])
            used = len(GAP) + needs
        else:
            lines[-1].append(Styled(more, "dim"))
            break
    return [*lines]


def _id(item: Item) -> str:
    return str(item.commitment.id or "") if item.commitment else ""


def _bar(day: DayLoad, longest: int) -> Styled:
    planned, capacity = (
        min(-(-minutes * _BAR_CELLS // longest), _BAR_CELLS) for minutes in (day.planned_minutes, day.capacity_minutes)
    )
    is_over = day.planned_minutes > day.capacity_minutes
    return Styled(
        "█" * min(planned, capacity) + ("▓" if is_over else "░") * abs(planned - capacity),
        "yellow" if is_over else "green",
    )
