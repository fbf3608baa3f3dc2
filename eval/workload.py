"""A seeded month of work: meetings, interruptions, and tasks whose estimates are wrong."""

import random
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

FIRST_DAY = date(2026, 4, 13)
DAYS = 30
STEP = timedelta(minutes=15)
INTERRUPTED = 0.15  # the share of free quarter hours that is lost
# The real time is the estimate times a log-normal factor: typically 10% over, and one in ten is about double.
ERROR_MEDIAN, ERROR_SPREAD = 0.1, 0.45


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
    def believed_left(self) -> int:
        return max(self.estimate - self.worked, 15)

    @property
    def is_missed(self) -> bool:
        return self.deadline is not None and (self.finished is None or self.finished > self.deadline)


@dataclass(frozen=True)
class Month:
    jobs: list[Job]
    meetings: list[tuple[datetime, datetime]]
    in_meeting: frozenset[datetime]
    interrupted: frozenset[datetime]

    def free_steps(self, start: datetime, end: datetime, *, days_off: bool) -> list[datetime]:
        days = (start.date() + timedelta(days=n) for n in range((end.date() - start.date()).days + 1))
        steps = (step for day in days if days_off or day.weekday() < 5 for step in steps_of(day))
        return [step for step in steps if start <= step < end and step not in self.in_meeting]


def steps_of(day: date) -> list[datetime]:
    opens = 9 if day.weekday() < 5 else 10
    return [datetime.combine(day, time(opens)) + STEP * n for n in range((18 - opens) * 4)]


def days() -> list[date]:
    return [FIRST_DAY + timedelta(days=n) for n in range(DAYS)]


def month(seed: int, jobs_a_day: float) -> Month:
    rng, workdays = random.Random(seed), [day for day in days() if day.weekday() < 5]
    starts = [rng.choice(steps_of(day)[:-4]) for day in workdays for _ in range(rng.choice([0, 1, 2, 2, 3, 4]))]
    meetings = [(start, start + STEP * rng.choice([2, 2, 4, 4, 6])) for start in starts]
    busy = frozenset(start + STEP * n for start, end in meetings for n in range((end - start) // STEP))
    lost = frozenset(step for day in days() for step in steps_of(day) if rng.random() < INTERRUPTED)
    jobs = [_job(rng, number, workdays) for number in range(round(jobs_a_day * len(workdays)))]
    return Month(sorted(jobs, key=lambda job: job.arrives), meetings, busy, lost)


def _job(rng: random.Random, number: int, workdays: list[date]) -> Job:
    index = rng.randrange(len(workdays))
    estimate = rng.choice([15, 30, 30, 45, 60, 60, 90, 120, 180, 240, 480])
    due = index + rng.choice([0, 1, 2, 2, 3, 4, 5, 8]) + estimate // 180
    deadline = (
        datetime.combine(workdays[due] + timedelta(days=1), time.min)
        if due < len(workdays) and rng.random() < 0.8
        else None
    )
    actual = max(round(estimate * rng.lognormvariate(ERROR_MEDIAN, ERROR_SPREAD) / 15) * 15, 15)
    return Job(
        f"Job {number + 100}",
        rng.choice(steps_of(workdays[index])[:28]),
        deadline,
        estimate,
        actual,
        rng.choice([2, 3, 3, 3, 4, 5]),
    )
