"""enrich, ask and redact."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, SentenceCommand, family
from aldus_cli.cli.model import backlog_lines
from aldus_cli.cli.output import Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import answer_lines, record_table
from aldus_cli.cli.text_input import text_from
from aldus_cli.features.llm.calls import NEVER_SENT, Outcome
from aldus_cli.features.llm.queue import Enriched
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.features.llm.redaction import Redaction
    from aldus_cli.features.search.reply import Reply

app = family()

_NO_FAILURE = {*NEVER_SENT, Outcome.OVER_BUDGET, Outcome.BUSY, Outcome.DISCARDED}


@app.command()
def enrich(
    earlier: Annotated[
        bool, typer.Option("--earlier", help="Send what was typed before the model was on, too.")
    ] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Try again now whatever failed or timed out.")] = False,
    as_json: Json = False,
) -> None:
    """Have the language model read your latest captures. A background process or `tick` usually has.

    \b
    aldus enrich
    aldus enrich --earlier
    """
    with opened() as aldus:
        done = aldus.models.enrich(earlier=earlier, retry=retry)
        for problem in done.problems:
            output.notice(problem)
        output.report(as_json, done, lambda: _enriched_lines(done, aldus.voice()))
    raise typer.Exit(int(not _NO_FAILURE.issuperset(done.outcomes)))


@app.command(cls=SentenceCommand)
def ask(
    words: Annotated[list[str], typer.Argument(metavar="QUESTION...", show_default=False)],
    private: Annotated[bool, typer.Option("--private", help="Ask only a local model.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Ask no model; show the best evidence.")] = False,
    as_json: Json = False,
) -> None:
    """Answer a question from your records, citing them. Questions about your work need no model.

    \b
    aldus ask why did we drop the second plan
    aldus ask "what is due on Friday?"
    """
    question = text_from(words)
    with opened() as aldus:
        reply = aldus.ask(question, private=private, offline=offline)
        output.report(as_json, reply, lambda: _reply_lines(reply, aldus.voice()))


@app.command(cls=SentenceCommand)
def redact(
    words: Annotated[list[str], typer.Argument(metavar="TEXT...", help="With -, from stdin.", show_default=False)],
    level: Annotated[int | None, typer.Option(min=0, max=4, metavar="N", help="In place of your own level.")] = None,
    as_json: Json = False,
) -> None:
    """Show a text as it would be sent to a remote model. Nothing is sent or kept.

    \b
    aldus redact 'Wire $4,000 to Dana by Friday'
    """
    text = text_from(words)
    with opened() as aldus:
        found = aldus.redact(text, level)
    output.report(as_json, found, lambda: _redaction_lines(found))


def _enriched_lines(done: Enriched, say: Voice) -> Iterator[Line]:
    if done.read:
        changed = (
            f"{len(done.records)} records made or changed" if len(done.records) != 1 else "1 record made or changed"
        )
        yield f"Read {done.read} input{'s' * (done.read > 1)}: {changed if done.records else 'nothing to change'}."
    elif not done.outcomes and not done.backlog:
        yield "Nothing waits for the model."
    elif done.outcomes:
        yield "Nothing was read. The records are as they were."
    yield from record_table(done.records, say, types=True, whole=True)
    yield from [f"Memories withheld: {done.withheld}. See why: aldus model withheld"] if done.withheld else []
    yield from backlog_lines(done.backlog, say)


def _reply_lines(reply: "Reply", say: Voice) -> Iterator[Line]:
    if reply.answer and not reply.model:
        yield from answer_lines(reply, say)
        return
    if reply.answer:
        yield from wrapped(f"{reply.answer} [{', '.join(map(str, reply.citations))}]")
    elif not reply.evidence:
        yield "I don't know: nothing in the vault has those words."
        yield from wrapped(f"Did you mean: {reply.did_you_mean}") if reply.did_you_mean else ()
    else:
        yield "I don't know. The closest records:" if reply.model else "With no model, here is the best evidence:"
    yield from record_table(reply.evidence, say, types=True, whole=True)
    if reply.kept_back:
        yield Styled(f"Not shown to the model: {reply.kept_back} (private, a memory, a secret or too long).", "dim")


def _redaction_lines(found: "Redaction") -> Iterator[Line]:
    if found.kept_back:
        yield f"Nothing would be sent: {found.kept_back}."
        return
    yield from wrapped(found.text)
    yield from table([[Styled(one.placeholder, "cyan"), one.value] for one in found.replaced], main=1)
