"""How long to plan for a commitment, and why."""

from functools import cached_property
from typing import Literal, NamedTuple

from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.store import past_work
from aldus_cli.store.past_work import Finished
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.keywords import Examples
from aldus_cli.text.sorts import sort_of
from aldus_cli.text.voice import Voice

DEFAULT_MINUTES = 30
_QUICK = 15
_LEAST_TIMED, _MOST_TIMED = 5, 30
_LEAST_IN_A_PROJECT, _MOST_SIMILAR = 2, 5
# Estimates have run over, or under, when the middle one is this far out and this share of them lean the same way.
_FAR_OUT, _LEANING = 0.15, 0.7
# Beyond these the timer was left off, or on, and says nothing of the estimate.
_BELIEVABLE = (0.25, 4.0)


class Size(NamedTuple):
    minutes: int  # of the whole, before time worked and progress are taken off
    basis: Literal["stated", "scaled", "similar", "project", "sort", "default"]
    sort: str | None = None  # "call", "message", "errand" and so on
    ratio: float = 1.0

    def why(self, say: Voice) -> str | None:
        """Only where the plan differs from what the user said."""
        if self.basis != "scaled":
            return None
        values = {"length": say.minutes(self.minutes), "percent": round(abs(self.ratio - 1) * 100)}
        if self.ratio > 1:
            return say("planned as {length}, since your estimates run {percent}% over", **values)
        return say("planned as {length}, since your estimates run {percent}% under", **values)


class Sizes:
    """Made once for a plan."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def of(self, commitment: Commitment) -> Size:
        stated = commitment.minutes
        sort = sort_of(commitment.title) if not stated or stated <= DEFAULT_MINUTES else None
        name = sort.name if sort else None
        if stated:
            # A routine's length, or that of a fixed time, is a choice and no estimate.
            is_estimate = commitment.kind == CommitmentKind.TASK and not (commitment.rule or commitment.fixed_at)
            scaled = _rounded(stated * self.ratio) if is_estimate and self.ratio != 1 else stated
            is_kept = (scaled - stated) * (self.ratio - 1) <= 0
            return Size(stated, "stated", name) if is_kept else Size(scaled, "scaled", name, self.ratio)
        # "Email Ana the budget report" is not like "write the budget report".
        if similar := [took for took, its_sort in self._examples.like(commitment.title) if its_sort == name]:
            return Size(_rounded(_median(similar[:_MOST_SIMILAR])), "similar", name)
        if commitment.project in self._by_project and not (sort and sort.minutes <= _QUICK):
            return Size(self._by_project[commitment.project], "project", name)
        return Size(sort.minutes, "sort", name) if sort else Size(DEFAULT_MINUTES, "default")

    @cached_property
    def ratio(self) -> float:
        """Of time worked to time stated. It is 1 unless the user's estimates lean one way."""
        timed = (one.worked / one.stated for one in self._finished if one.stated and one.worked and not one.is_chosen)
        ratios = [ratio for ratio in timed if _BELIEVABLE[0] <= ratio <= _BELIEVABLE[1]][:_MOST_TIMED]
        if len(ratios) < _LEAST_TIMED:
            return 1.0
        middle = round(_median(ratios) * 20) / 20
        leaning = sum((ratio - 1) * (middle - 1) > 0 for ratio in ratios) / len(ratios)
        return middle if round(abs(middle - 1), 2) >= _FAR_OUT and leaning >= _LEANING else 1.0

    @cached_property
    def _finished(self) -> list[Finished]:
        return past_work.finished(self._ws)

    @cached_property
    def _examples(self) -> Examples[tuple[int, str | None]]:
        sorted_out = ((one, sort_of(one.title)) for one in self._finished)
        return Examples((one.title, (_took(one), sort.name if sort else None)) for one, sort in sorted_out)

    @cached_property
    def _by_project(self) -> dict[str | None, int]:
        took: dict[str | None, list[float]] = {}
        for one in (one for one in self._finished if one.project):
            took.setdefault(one.project, []).append(_took(one))
        return {name: _rounded(_median(its)) for name, its in took.items() if len(its) >= _LEAST_IN_A_PROJECT}


def _took(work: Finished) -> int:
    is_timed = work.worked >= _BELIEVABLE[0] * (work.stated or 1)
    return work.worked if is_timed else work.stated or 0


def _median(values: list[int] | list[float]) -> float:
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2


def _rounded(minutes: float) -> int:
    return max(round(minutes / 5) * 5, 5)
