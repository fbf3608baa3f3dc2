"""Thirty days of following Aldus, through its public API, beside following the earliest deadline."""

import argparse
import statistics
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Protocol

from eval.harness import Bench, bench
from eval.workload import INTERRUPTED, ROUTINES, STEP, Job, Month, days, month, plain_month, steps_of

DAY = timedelta(days=1)
LOADS = {"light": 2.0, "full": 3.0, "overloaded": 4.0}


@dataclass
class Advice:
    job: Job | None
    slots: dict[str, datetime]  # where each job's first slot today starts
    at_risk: set[str] = field(default_factory=set)


class Adviser(Protocol):
    def advise(self, now: datetime, jobs: list[Job]) -> Advice: ...
    def work(self, now: datetime, job: Job) -> None: ...
    def pause(self, now: datetime, job: Job) -> None: ...


class EarliestDeadline:
    """It packs the day with routines first, warns when time is short, and takes a day off only when it must."""

    def __init__(self, world: Month) -> None:
        self._world = world

    def advise(self, now: datetime, jobs: list[Job]) -> Advice:
        ordered = sorted(jobs, key=lambda job: (not job.is_routine, job.deadline or datetime.max, job.arrives))
        if now.weekday() > 4 and not short_of_time(self._world, now, ordered, 0.75, days_off=False):
            return Advice(None, {})
        free, slots = self._world.free_steps(now, now.replace(hour=23), days_off=True), {}
        for job in ordered:
            slots |= {job.name: free[0]} if free else {}
            free = free[-(-job.believed_left // 15) :]
        return Advice(ordered[0] if ordered else None, slots, short_of_time(self._world, now, ordered, 1.0))

    def work(self, now: datetime, job: Job) -> None:
        return None

    pause = work


class FollowingAldus:
    def __init__(self, world: Month, opened: Bench) -> None:
        self._bench, self._aldus, self._ids = opened, opened.aldus, {}
        events = "".join(
            f"BEGIN:VEVENT\nUID:{n}\nDTSTART:{start:%Y%m%dT%H%M%S}\nDTEND:{end:%Y%m%dT%H%M%S}\nEND:VEVENT\n"
            for n, (start, end) in enumerate(world.meetings)
        )
        path = Path(self._aldus.folder, "work.ics")
        path.write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
        opened.set_clock(days()[0].isoformat())
        self._aldus.calendars.add(str(path))
        for name in sorted({job.name for job in world.jobs if job.is_routine}):
            self._ids[name] = number = self._aldus.capture(name, "commitment", literal=True).commitments[0].id
            self._aldus.records.edit(number, repeat=ROUTINES[name][0], minutes=ROUTINES[name][2])
        for day in world.away:
            self._aldus.away.add(str(day))

    def advise(self, now: datetime, jobs: list[Job]) -> Advice:
        self._bench.set_clock(now.isoformat())
        for job in (job for job in jobs if job.name not in self._ids):
            self._ids[job.name] = number = self._aldus.capture(job.name, "commitment", literal=True).commitments[0].id
            deadline = job.deadline and (job.deadline - DAY).date()
            self._aldus.records.edit(number, minutes=job.estimate, importance=job.importance, deadline=deadline)
        day = self._aldus.today()
        slots = {e.commitment.title: e.start.replace(tzinfo=None) for e in reversed(day.timeline) if e.commitment}
        chosen = day.now.commitment if slots or now.weekday() < 5 else None
        job = next((job for job in jobs if chosen and job.name == chosen.title), None)
        if job:
            self._ids[job.name] = chosen.id  # each occurrence of a routine has its own
        return Advice(job, slots, {risk.commitment.title for risk in day.risks})

    def work(self, now: datetime, job: Job) -> None:
        self._bench.set_clock(now.isoformat())
        self._aldus.work.start(self._ids[job.name])

    def pause(self, now: datetime, job: Job) -> None:
        self._bench.set_clock(now.isoformat())
        (self._aldus.work.done if job.finished else self._aldus.work.stop)(self._ids[job.name])


def short_of_time(world: Month, now: datetime, jobs: list[Job], share: float, *, days_off: bool = True) -> set[str]:
    """The jobs whose estimates, with all that is due as soon, come to more than that share of the free time."""
    dated = [job for job in jobs if job.deadline and job.deadline > now]
    room = {d: len(world.free_steps(now, d, days_off=days_off)) * 15 * share for d in {job.deadline for job in dated}}
    return {j.name for j in dated if sum(o.believed_left for o in dated if o.deadline <= j.deadline) > room[j.deadline]}


def live(world: Month, adviser: Adviser) -> tuple[Counter[str], list[float]]:
    """The person asks what to do after each meeting, interruption or finished job, and at least hourly."""
    tally: Counter[str] = Counter()
    warned: dict[str, datetime] = {}
    foreseeable: set[str] = set()
    lost = world.busy | world.interrupted
    for day in days():
        steps, slots = [step for step in steps_of(day) if step not in lost], {}
        while steps:
            now = steps[0]
            jobs = [job for job in world.jobs if job.is_open(now)]
            advice = adviser.advise(now, jobs)
            tally["moved"] += sum(
                start >= now and advice.slots.get(name, start) != start for name, start in slots.items()
            )
            slots, warned = advice.slots, dict.fromkeys(advice.at_risk, now) | warned
            early = {job.name for job in jobs if job.deadline and job.deadline - now >= DAY}
            foreseeable |= early & short_of_time(world, now, jobs, 1 - INTERRUPTED)
            _work(adviser, advice.job, steps)
    return tally + _outcomes(world.jobs, warned, foreseeable), _warnings(world.jobs, warned)


def _work(adviser: Adviser, job: Job | None, steps: list[datetime]) -> None:
    now = start = steps.pop(0)
    if job is None:
        return
    adviser.work(start, job)
    while (
        (job.worked + 15 < job.actual) and steps and steps[0] == now + STEP and now + STEP - start < timedelta(hours=1)
    ):
        job.worked, now = job.worked + 15, steps.pop(0)
    job.worked += 15
    job.finished = now + STEP if job.worked >= job.actual else None
    adviser.pause(now + STEP, job)


def _outcomes(jobs: list[Job], warned: dict[str, datetime], foreseeable: set[str]) -> Counter[str]:
    dated = [job for job in jobs if job.deadline]
    early = {job.name for job in dated if job.name in warned and job.deadline - warned[job.name] >= DAY}
    missed = {job.name for job in dated if job.is_missed}
    counts = {"deadlines": dated, "missed": missed, "early": early & missed, "needless": early - missed}
    counts |= {"foreseeable": missed & foreseeable, "foreseen": missed & foreseeable & early}
    counts["routines"] = routines = [job for job in jobs if job.is_routine]
    counts["kept"] = [job for job in routines if job.finished]
    counts["undated"] = [job for job in jobs if job.finished and not job.deadline and not job.is_routine]
    return Counter({name: len(found) for name, found in counts.items()})


def _warnings(jobs: list[Job], warned: dict[str, datetime]) -> list[float]:
    return [max((job.deadline - warned.get(job.name, job.deadline)) / DAY, 0) for job in jobs if job.is_missed]


def report(name: str, results: list[tuple[Counter[str], list[float]]]) -> str:
    total, warnings = sum((tally for tally, _ in results), Counter()), [w for _, found in results for w in found]
    met = total["deadlines"] - total["missed"]
    return (
        f"  {name:18} met {met} of {total['deadlines']} ({met / total['deadlines']:.1%}); {total['undated']} undated; "
        f"{total['kept']} of {total['routines']} routines\n"
        f"  {'':18} warned a day ahead of {total['foreseen']} of {total['foreseeable']} foreseeable misses, "
        f"{total['early']} of all {total['missed']}, and {total['needless']} that were met\n"
        f"  {'':18} median warning {statistics.median(warnings or [0]):.1f} days; "
        f"{total['moved'] / len(results) / len(days()):.1f} slots moved a day"
    )


def with_aldus(world: Month) -> tuple[Counter[str], list[float]]:
    with bench() as opened:
        return live(world, FollowingAldus(world, opened))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--months", type=int, default=10, help="how many for each load")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--load", choices=LOADS, action="append")
    parser.add_argument("--plain", action="store_true", help="with no lunch, routines, days off or long job")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.months)
    make = plain_month if options.plain else month
    for load in options.load or LOADS:
        jobs_a_day = LOADS[load]
        print(f"{load}: {jobs_a_day} new jobs a workday")
        print(report("Aldus", [with_aldus(make(seed, jobs_a_day)) for seed in seeds]))
        worlds = [make(seed, jobs_a_day) for seed in seeds]
        print(report("earliest deadline", [live(world, EarliestDeadline(world)) for world in worlds]))


if __name__ == "__main__":
    main()
