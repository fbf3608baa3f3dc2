"""How much the user's trust lets run unasked. Pure."""

from typing import NamedTuple

from aldus_cli.model.operations import Risk


class Level(NamedTuple):
    decisions: int
    score: float


LEVELS = {1: Level(3, 0.5), 2: Level(5, 0.7), 3: Level(10, 0.85), 4: Level(20, 0.95)}
STARTING_LEVEL = 2
_RUNS_FROM_LEVEL = {Risk.LOW: 1, Risk.MEDIUM: 2, Risk.HIGH: 3}


def approvals_needed(risk: Risk) -> int:
    return 2 if risk == Risk.CRITICAL else 1


def runs_unasked(risk: Risk, level: int) -> bool:
    return risk != Risk.CRITICAL and level >= _RUNS_FROM_LEVEL[risk]


def score(approvals: int, decisions: int) -> float:
    return (approvals + 1) / (decisions + 2)


def earned(approvals: int, decisions: int) -> int:
    met = (
        level
        for level, needs in LEVELS.items()
        if decisions >= needs.decisions and score(approvals, decisions) >= needs.score
    )
    return max(met, default=0)


def in_force(earned_level: int, ceiling: int) -> int:
    return min(max(earned_level, STARTING_LEVEL), ceiling)


def approvals_to_reach(level: int, approvals: int, decisions: int) -> int:
    """How many approvals in a row would earn it."""
    more = 0
    while earned(approvals + more, decisions + more) < level:
        more += 1
    return more
