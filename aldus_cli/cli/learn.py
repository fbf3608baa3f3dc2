"""learn."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Line, Styled, table
from aldus_cli.cli.prompts import has_terminal, opened, progress_bar
from aldus_cli.cli.record_lines import question_lines, record_table
from aldus_cli.model.records import MemoryState
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.features.documents.transaction import Lesson
    from aldus_cli.store.learned_files import Source

app = family()


@app.command()
def learn(
    ctx: typer.Context,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", show_default=False)] = None,
    name: Annotated[str | None, option("--name", "NAME", "What to know the source by, instead of its path.")] = None,
    commitments: Annotated[bool, typer.Option("--commitments", help="Look for commitments in a chat too.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Mark all that comes from it as private.")] = False,
    project: Annotated[str | None, option("--project", "NAME", "File what it says in this project.")] = None,
    encoding: Annotated[str | None, option("--encoding", "NAME", "Such as cp1251. It is detected.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Send nothing to a model.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be filed; keep and send nothing.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="List what has been learned.")] = False,
    as_json: Json = False,
) -> None:
    """Pick out decisions and facts from a document or a chat.

    It reads text, Markdown and JSON Lines with roles, and `-` reads stdin. Commitments wait in the inbox as one
    batch. Learning a file again reads only what has changed. With no file, it lists what has been learned.

    \b
    aldus learn notes/kickoff.md --project Atlas
    aldus learn session.jsonl --commitments
    pbpaste | aldus learn - --name standup
    aldus learn
    """
    if file is None and (name or commitments or private or project or encoding or offline or dry_run):
        ctx.fail("Name the file to learn, or - for stdin.")
    if file is not None and listing:
        ctx.fail("--list takes no file.")
    # An assistant's hook hands over its transcript with nobody watching.
    with opened(create=has_terminal() or not str(file).endswith(".jsonl")) as aldus:
        if file is None:
            sources = aldus.learning.sources()
            output.report(as_json, sources, lambda: _source_lines(sources, aldus.voice()))
            return
        with progress_bar("Reading") as progress:
            lesson = aldus.learn(
                sys.stdin.buffer if file == "-" else file,
                name=name,
                commitments=commitments,
                private=private,
                project=project,
                encoding=encoding,
                offline=offline,
                dry_run=dry_run,
                progress=progress,
            )
        output.report(as_json, lesson, lambda: _lesson_lines(lesson, aldus.voice()))


def _lesson_lines(lesson: Lesson, say: Voice) -> Iterator[Line]:
    sections = {
        "Would learn from {name}" if lesson.dry_run else "Learned from {name}": (*lesson.decisions, *lesson.memories),
        "Already filed": lesson.duplicates,
        "Earlier versions, now superseded": lesson.replaced,
        "No longer in the file": lesson.left,
        "Left as you have them": lesson.kept,
    }
    if lesson.unchanged:
        yield say("Nothing has changed since {name} was learned.", name=lesson.source)
    elif not any(sections.values()) and not lesson.questions:
        yield say("Nothing new to file in {name}.", name=lesson.source)
    for heading, records in sections.items():
        if records:
            yield say(heading, name=lesson.source)
            yield from record_table(records, say, types=True, whole=True)
    yield from question_lines(lesson.questions, say)
    yield from (Styled(note, "dim") for note in _notes(lesson, say))


def _notes(lesson: Lesson, say: Voice) -> Iterator[str]:
    yield from lesson.notes
    if lesson.encoding:
        yield say("It was read as {name}. If that is wrong, name the right one with --encoding.", name=lesson.encoding)
    for one in lesson.read_offline:
        count = say.count(one.passages, "{n} passage", "{n} passages")
        again = f" {say('Learn it again to retry.')}" if one.will_retry else ""
        yield say("{count} read offline: {why}.", count=count, why=one.why) + again
    if lesson.withheld:
        yield say("Memories that failed the check: {n}. See them: aldus model withheld", n=lesson.withheld)
    if lesson.postponed:
        yield say("That is enough for one go. Learn it again for the rest: {n} more.", n=lesson.postponed)
    if lesson.dry_run:
        yield say("A dry run: nothing was kept.")
    elif lesson.decisions or any(memory.state == MemoryState.CANDIDATE for memory in lesson.memories):
        yield say("Confirm what should be remembered: aldus inbox. Or take it all back: aldus undo")


def _source_lines(sources: Sequence[Source], say: Voice) -> list[Line]:
    def about(source: Source) -> str:
        decisions = say.count(source.decisions, "{n} decision", "{n} decisions")
        memories = say.count(source.memories, "{n} memory", "{n} memories")
        return ", ".join([decisions, memories, *[say("private")] * source.private])

    rows: list[list[output.Cell]] = [
        [Styled(say.day(one.learned_at.date()), "dim"), one.name, Styled(about(one), "dim")] for one in sources
    ]
    return table(rows, 1) or [say("No file is learned yet. Try: aldus learn NOTES.md")]
