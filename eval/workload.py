"""A seeded month of work: meetings, interruptions, routines, days off, and tasks whose estimates are wrong."""

import random
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

FIRST_DAY = date(2026, 4, 13)
DAYS = 30
STEP = timedelta(minutes=15)
INTERRUPTED = 0.15  # the share of free quarter hours that is lost
# The real time is the estimate times a log-normal factor: typically 10% over, and one in ten is about double.
ERROR_MEDIAN, ERROR_SPREAD = 0.1, 0.45
# Each one's repeat, weekdays and minutes.
ROUTINES = {"Clear the backlog": ("every weekday", range(5), 30), "Status report": ("every friday", (4,), 45)}
LUNCH_STEPS, DAYS_OFF = 3, 2


@dataclass
class Job:
    name: str
    arrives: datetime
    deadline: datetime | None  # the midnight that ends its day
    estimate: int
    actual: int
    importance: int
    worked: int = 0
    finished: datetime | None = None

    @property
    def is_routine(self) -> bool:
        """An occurrence, which can be done only on its day."""
        return self.name in ROUTINES

    def is_open(self, now: datetime) -> bool:
        return self.arrives <= now and not self.finished and (not self.is_routine or self.arrives.date() == now.date())

    @property
    def believed_left(self) -> int:
        return max(self.estimate - self.worked, 15)

    @property
    def is_missed(self) -> bool:
        return self.deadline is not None and (self.finished is None or self.finished > self.deadline)


@dataclass(frozen=True)
class Month:
    jobs: list[Job]
    meetings: list[tuple[datetime, datetime]]
    busy: frozenset[datetime]  # in a meeting, at lunch or away
    interrupted: frozenset[datetime]
    away: tuple[date, ...] = ()

    def free_steps(self, start: datetime, end: datetime, *, days_off: bool) -> list[datetime]:
        days = (start.date() + timedelta(days=n) for n in range((end.date() - start.date()).days + 1))
        steps = (step for day in days if days_off or day.weekday() < 5 for step in steps_of(day))
        return [step for step in steps if start <= step < end and step not in self.busy]


def steps_of(day: date) -> list[datetime]:
    opens = 9 if day.weekday() < 5 else 10
    return [datetime.combine(day, time(opens)) + STEP * n for n in range((18 - opens) * 4)]


def days() -> list[date]:
    return [FIRST_DAY + timedelta(days=n) for n in range(DAYS)]


def month(seed: int, jobs_a_day: float) -> Month:
    """The plain month with lunch, routines, days off and a long job. Other jobs make way, so the load is the same."""
    plain, rng = plain_month(seed, jobs_a_day), random.Random(f"{seed} in full")
    workdays = [day for day in days() if day.weekday() < 5]
    first = rng.randrange(5, len(workdays) - DAYS_OFF)
    away = tuple(workdays[first : first + DAYS_OFF])
    present = [day for day in workdays if day not in away]
    routines = [
        Job(name, steps_of(day)[0], None, minutes, minutes, 3)
        for name, (_, weekdays, minutes) in ROUTINES.items()
        for day in present
        if day.weekday() in weekdays
    ]
    estimate, due = rng.choice([16, 20, 30]) * 60, rng.choice(present[12:]) + timedelta(days=1)
    arrives, deadline = steps_of(rng.choice(present[:3]))[0], datetime.combine(due, time.min)
    added = [*routines, Job("Long job", arrives, deadline, estimate, _actual(rng, estimate), 3)]
    busy = plain.busy | {step for day in away for step in steps_of(day)} | _lunches(plain.busy)
    steps = [step for day in workdays for step in steps_of(day)]
    share = sum(step not in busy for step in steps) / sum(step not in plain.busy for step in steps)
    room = share * sum(job.estimate for job in plain.jobs) - sum(job.estimate for job in added)
    others = [job for job in plain.jobs if job.arrives.date() not in away]
    rng.shuffle(others)
    while others and sum(job.estimate for job in others) > room:
        others.pop()
    return replace(plain, jobs=sorted(others + added, key=lambda job: job.arrives), busy=busy, away=away)


def _lunches(meetings: frozenset[datetime]) -> set[datetime]:
    """In each day's first gap between 12:00 and 14:00."""
    taken: set[datetime] = set()
    for day in days():
        noon = [step for step in steps_of(day) if 12 <= step.hour < 14]
        gaps = (noon[at : at + LUNCH_STEPS] for at in range(len(noon) - LUNCH_STEPS + 1))
        taken.update(next((gap for gap in gaps if meetings.isdisjoint(gap)), ()))
    return taken


def plain_month(seed: int, jobs_a_day: float) -> Month:
    rng, workdays = random.Random(seed), [day for day in days() if day.weekday() < 5]
    starts = [rng.choice(steps_of(day)[:-4]) for day in workdays for _ in range(rng.choice([0, 1, 2, 2, 3, 4]))]
    meetings = [(start, start + STEP * rng.choice([2, 2, 4, 4, 6])) for start in starts]
    busy = frozenset(start + STEP * n for start, end in meetings for n in range((end - start) // STEP))
    lost = frozenset(step for day in days() for step in steps_of(day) if rng.random() < INTERRUPTED)
    jobs = [_job(rng, number, workdays) for number in range(round(jobs_a_day * len(workdays)))]
    return Month(sorted(jobs, key=lambda job: job.arrives), meetings, busy, lost)


def _actual(rng: random.Random, estimate: int) -> int:
    return max(round(estimate * rng.lognormvariate(ERROR_MEDIAN, ERROR_SPREAD) / 15) * 15, 15)


def _job(rng: random.Random, number: int, workdays: list[date]) -> Job:
    index = rng.randrange(len(workdays))
    estimate = rng.choice([15, 30, 30, 45, 60, 60, 90, 120, 180, 240, 480])
    due = index + rng.choice([0, 1, 2, 2, 3, 4, 5, 8]) + estimate // 180
    deadline = (
        datetime.combine(workdays[due] + timedelta(days=1), time.min)
        if due < len(workdays) and rng.random() < 0.8
        else None
    )
    actual = _actual(rng, estimate)
    return Job(
        f"Job {number + 100}",
        rng.choice(steps_of(workdays[index])[:28]),
        deadline,
        estimate,
        actual,
        rng.choice([2, 3, 3, 3, 4, 5]),
    )
