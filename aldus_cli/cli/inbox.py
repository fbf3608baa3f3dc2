"""inbox, answer, refile and learned."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Id, IdOrWords, Ids, Json, SentenceCommand, family
from aldus_cli.cli.output import Line, Styled, table
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import question_lines, record_table
from aldus_cli.cli.references import named, one_named
from aldus_cli.features.capture.inbox import Answered, Waiting
from aldus_cli.store.corrections import Learned
from aldus_cli.text.voice import Voice

app, learned = family(), family()
app.add_typer(learned, name="learned")


@app.command()
def inbox(as_json: Json = False) -> None:
    """List the questions and memories that wait for you.

    \b
    aldus inbox
    """
    with opened() as aldus:
        waiting = aldus.inbox.waiting()
        if actions := len(aldus.waiting_actions()):
            output.notice(
                aldus.voice().count(actions, "{n} action waits: aldus approve", "{n} actions wait: aldus approve")
            )
        output.report(as_json, [*waiting.questions, *waiting.memories], lambda: _waiting_lines(waiting, aldus.voice()))


@app.command(cls=SentenceCommand)
def answer(
    id: Id,
    words: Annotated[list[str], typer.Argument(metavar="CHOICE...", help="An option, its number, or plain words.")],
    as_json: Json = False,
) -> None:
    """Answer a question.

    \b
    aldus answer 43 1
    aldus answer 43 it is just a note
    aldus answer 44 friday 3pm
    aldus answer 45 1,3-5
    """
    with opened() as aldus:
        answered, say = aldus.inbox.answer(one_named(aldus, id, "questions"), " ".join(words)), aldus.voice()
    output.report(as_json, answered, lambda: answered_lines(answered, say))


@app.command()
def refile(
    words: IdOrWords,
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="commitment, thought, decision or memory.")],
    as_json: Json = False,
) -> None:
    """Correct a record's type. Aldus learns from it.

    \b
    aldus refile 41 thought
    """
    with opened() as aldus:
        record, say = aldus.inbox.refile(one_named(aldus, words, "current"), kind), aldus.voice()
    output.report(as_json, record, lambda: [say("Refiled"), *record_table([record], say, types=True, whole=True)])


@learned.callback(invoke_without_command=True)
def list_learned(ctx: typer.Context, as_json: Json = False) -> None:
    """List or drop what Aldus learned from your corrections.

    \b
    aldus learned
    aldus learned drop 41
    """
    if ctx.invoked_subcommand is None:
        with opened() as aldus:
            found = aldus.corrections.find()
        empty = "Nothing is learned yet. Correct a record: aldus refile ID TYPE"
        output.report(as_json, found, lambda: _learned_table(found) or [empty])


@learned.command()
def drop(words: Ids, as_json: Json = False) -> None:
    """Stop filing similar texts as these were corrected.

    \b
    aldus learned drop 41
    """
    with opened() as aldus:
        dropped = aldus.corrections.drop(*named(aldus, words, "any"))
    output.report(as_json, dropped, lambda: ["Dropped", *_learned_table(dropped)])


def answered_lines(answered: Answered, say: Voice) -> list[Line]:
    if answered.record == answered.question:
        return [say("Answered. None of them is filed.")]
    return [say("Answered"), *record_table(answered.commitments or [answered.record], say, types=True, whole=True)]


def _waiting_lines(waiting: Waiting, say: Voice) -> Iterator[Line]:
    if not waiting.questions and not waiting.memories:
        yield say("Nothing waits for you. See the day: aldus today")
    yield from question_lines(waiting.questions, say)
    if waiting.memories:
        yield say("Memories to confirm: aldus memory confirm ID, or reject ID")
        yield from record_table(waiting.memories, say, whole=True)


def _learned_table(found: Sequence[Learned]) -> list[Line]:
    return table(
        [[Styled(str(one.id), "cyan"), one.text, Styled(f"and the like: {one.type}", "dim")] for one in found], 1
    )
