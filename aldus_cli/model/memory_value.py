"""What a memory is worth: by its kind, and by how explicit, frequent, weighty, wide and fresh it is."""

from typing import NamedTuple

from aldus_cli.model.records import MemoryKind

# A memory is active on capture when its confidence and its importance both reach GATE.
GATE = 0.8
# A guess less sure than this is not stored as a memory.
LEAST_CONFIDENCE = 0.72
# The bases of a memory, besides being confirmed.
STATED, INFERRED = "stated by you", "inferred"
APPROVED = "written by an agent, through the action gate"
FROM_A_DECISION, FROM_BEHAVIOUR = "inferred from a decision", "inferred from what you keep doing"
TOP_LEVEL = 4
_YEAR = 365


class Standing(NamedTuple):
    level: int
    half_life_days: int | None


STANDING = {
    MemoryKind.IDENTITY: Standing(4, None),
    **dict.fromkeys((MemoryKind.PRINCIPLE, MemoryKind.CONSTRAINT), Standing(3, 10 * _YEAR)),
    **dict.fromkeys((MemoryKind.PREFERENCE, MemoryKind.HABIT), Standing(2, 180)),
    **dict.fromkeys((MemoryKind.GOAL, MemoryKind.RELATIONSHIP), Standing(2, _YEAR)),
    **dict.fromkeys((MemoryKind.DECISION, MemoryKind.KNOWLEDGE, MemoryKind.PROCEDURE), Standing(1, _YEAR)),
    **dict.fromkeys((MemoryKind.LESSON, MemoryKind.REFERENCE), Standing(1, _YEAR)),
    MemoryKind.PROJECT_CONTEXT: Standing(1, 180),
    MemoryKind.EXPERIENCE: Standing(0, 30),
}


def importance_of(kind: MemoryKind) -> float:
    return {4: 0.95, 3: 0.9, 2: 0.85}.get(STANDING[kind].level, GATE)


def freshness(kind: MemoryKind, days_since_said: float) -> float:
    half_life = STANDING[kind].half_life_days
    return 1.0 if half_life is None else float(0.5 ** (max(days_since_said, 0) / half_life))


def value(
    kind: MemoryKind, *, confidence: float, importance: float, times_said: int, is_global: bool, days_since_said: float
) -> float:
    """From 0 to 1. Freshness is one share of it, so decay lowers a memory's rank and never brings it to nothing."""
    frequent = 1 - 0.5 ** max(times_said - 1, 0)
    weighty = (importance + STANDING[kind].level / TOP_LEVEL) / 2
    shares = 0.2 * confidence + 0.15 * frequent + 0.25 * weighty + 0.1 * (1 if is_global else 0.5)
    return round(shares + 0.3 * freshness(kind, days_since_said), 3)
