"""A day's load in words."""

from aldus_cli.features.planner.results import DayLoad
from aldus_cli.text.voice import Voice


def load(day: DayLoad, say: Voice) -> str:
    facts = [f"{say.minutes(day.planned_minutes)} of {say.minutes(day.capacity_minutes)}"]
    facts = facts if day.working or day.planned_minutes else ["day off"]
    facts += [f"{say.minutes(excess)} too much"] if (excess := day.planned_minutes - day.capacity_minutes) > 0 else []
    return " · ".join([*facts, *([f"{say.minutes(day.meeting_minutes)} meetings"] if day.meeting_minutes else [])])
