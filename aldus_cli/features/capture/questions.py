"""The questions that filing asks. It never waits for an answer."""

from collections.abc import Sequence
from datetime import timedelta

from aldus_cli.model.records import Commitment, Question, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of
from aldus_cli.text.dates import Timing
from aldus_cli.text.reading import Part
from aldus_cli.text.voice import Voice

MOST_CANDIDATES = 8


def about_filed(record: Record, part: Part, say: Voice) -> Question | None:
    title, timing = excerpt(record.text), part.timing
    if part.in_doubt:
        options = {"defect": say("A defect to fix"), "commitment": say("A job to do"), "thought": say("Just a note")}
        return _question("type", say("Is “{title}” a defect, a job or a note?", title=title), options, record)
    if timing and timing.impossible:
        text = say("No calendar has the date in “{title}”. Answer with the right one.", title=title)
        return _question("date", text, {"none": say("No date")}, record)
    return which_day(record, timing, say)


def which_day(record: Record, timing: Timing | None, say: Voice) -> Question | None:
    if not (timing and timing.day_in_doubt and (when := timing.window_start or timing.deadline)):
        return None
    days = {str(day): say.day(day) for day in (day_of(when) - timedelta(days=1), day_of(when))}
    return _question(
        "day", say("It is past midnight. Which day is “{title}” for?", title=excerpt(record.text)), days, record
    )


def which_one(kept: Record, candidates: Sequence[Commitment], say: Voice) -> Question:
    """`kept` holds the user's words until they answer."""
    options = {f"#{c.id}": f"{excerpt(c.title)} (#{c.id})" for c in candidates[:MOST_CANDIDATES]}
    text = say("Which commitment does “{title}” mean?", title=excerpt(kept.text))
    return _question("which", text, options | {"none": say("None of these")}, kept)


def _question(kind: str, text: str, options: dict[str, str], about: Record) -> Question:
    shared = {name: getattr(about, name) for name in ("input_id", "private", "created_at")}
    return Question(
        kind=kind, text=text, values=tuple(options), options=tuple(options.values()), about=about.id, **shared
    )
