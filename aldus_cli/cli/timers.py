"""The --at of start, stop and done, and what is said and asked about a timer that was left running."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from aldus_cli.cli import output, prompts
from aldus_cli.cli.arguments import option
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Commitment, Question
from aldus_cli.store.timers import TIMER

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

At = Annotated[str | None, option("--at", "WHEN", "When that was. A time alone is the most recent one.")]


@contextmanager
def asking_when_stopped(aldus: "Aldus", as_json: bool) -> Iterator[None]:
    """It asks once the command is done, so that no lock is held, and a question with no answer stays in the inbox."""
    is_attended = not as_json and prompts.has_terminal() and prompts.is_in_front()
    forgotten = set(aldus.left_running()) if is_attended else set()
    yield
    stopped = forgotten and forgotten - set(aldus.left_running())
    for question in aldus.inbox.waiting(replan=False).questions if stopped else ():
        if question.kind == TIMER and question.about in stopped:
            output.notice(question.text)
            for position, label in enumerate(question.options, 1):
                output.notice(f"  {position}) {label}")
            _take_answer(aldus, question)


def _take_answer(aldus: "Aldus", question: Question) -> None:
    say = aldus.voice()
    while True:
        try:
            if not (answer := prompts.ask(say("Your answer, or Enter to leave it in the inbox:"))):
                return None
            record = aldus.inbox.answer(question.id or 0, answer).record
        except EOFError:
            return output.notice("")
        except (InvalidInput, Refused) as error:
            output.notice(str(error))
        else:
            worked = record.worked_minutes if isinstance(record, Commitment) else 0
            return output.notice(say("Time worked on {id} is now {length}.", id=record.id, length=say.minutes(worked)))
