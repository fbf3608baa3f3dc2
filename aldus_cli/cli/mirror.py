"""mirror."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import has_terminal, opened
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.features.notes.report import Stopped, Synced, Taken

app = family()

_MOST_NAMED = 20
_DEEDS = {"added": "new", "waiting": "waits", "conflict": "both changed", "put_back": "put back", "doubted": "asks"}


@app.command()
def mirror(
    ctx: typer.Context,
    folder: Annotated[str | None, typer.Argument(metavar="[DIR]", show_default=False)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change; change nothing.")] = False,
    all_new: Annotated[bool, typer.Option("--all-new", help="Take in new notes, however many there are.")] = False,
    stop: Annotated[bool, typer.Option("--stop", help="Stop keeping the folder current. The notes stay.")] = False,
    as_json: Json = False,
) -> None:
    """Keep memories, decisions and thoughts as notes, for Obsidian.

    It works both ways: an edited note is your edit, a new note becomes a memory, and a removed one proposes archiving.
    The folder is remembered, and `tick` keeps it current. The notes are not encrypted; private records stay out.

    \b
    aldus mirror ~/Obsidian/Aldus
    aldus mirror --dry-run
    aldus mirror --stop
    """
    if stop and (folder is not None or dry_run or all_new):
        ctx.fail("--stop takes no folder and no other flag.")
    with opened(create=has_terminal()) as aldus:
        say = aldus.voice()
        if stop:
            stopped = aldus.mirror.stop()
            output.report(as_json, stopped, lambda: _stopped_lines(stopped, say))
            return
        done = aldus.mirror.sync(folder, dry_run=dry_run, all_new=all_new)
        output.report(as_json, done, lambda: _lines(done, say))
        if folder is not None or done.written:
            output.notice(say("The notes are not encrypted: whoever can read that folder can read them."))


def _stopped_lines(stopped: Stopped, say: Voice) -> Iterator[Line]:
    if stopped.folder is None:
        yield say("No folder is mirrored. To start: aldus mirror DIR")
        return
    yield say("Stopped mirroring to {folder}.", folder=stopped.folder)
    yield Styled(say("The notes stay there, not encrypted, and `aldus forget` no longer reaches them."), "dim")


def _lines(done: Synced, say: Voice) -> Iterator[Line]:
    yield _summary(done, say)
    if done.taken:
        yield say("From the folder")
        yield from table([_row(taken, say) for taken in done.taken], 2)
    if done.problems:
        yield say("Left as they are")
    for problem in done.problems[:_MOST_NAMED]:
        yield Styled(f"  {problem.path}", "yellow")
        yield from wrapped(problem.why, "    ")
    yield from (Styled(hint, "dim") for hint in dict.fromkeys(_hints(done, say)))


def _summary(done: Synced, say: Voice) -> str:
    values = {"notes": say.count(done.notes, "{n} note", "{n} notes"), "folder": done.folder}
    if not (done.written or done.removed):
        return say("{notes} in {folder}; nothing to write.", **values)
    files = say.count(done.written, "{n} file", "{n} files")
    work = say("would write {files}" if done.dry_run else "wrote {files}", files=files)
    if done.removed:
        work += say(" and remove {n}" if done.dry_run else " and removed {n}", n=done.removed)
    return say("{notes} in {folder}; {work}.", work=work, **values)


def _row(taken: Taken, say: Voice) -> list[Cell]:
    return [Styled(str(taken.id or "-"), "cyan"), say(_DEEDS.get(taken.what, taken.what)), excerpt(taken.text, 200)]


def _hints(done: Synced, say: Voice) -> Iterator[str]:
    deeds = {taken.what for taken in done.taken}
    if len(done.problems) > _MOST_NAMED:
        yield say("And {n} more: aldus mirror --json", n=len(done.problems) - _MOST_NAMED)
    if done.restored:
        yield say("Notes that had gone all at once: {n}. They are written again; nothing is archived.", n=done.restored)
    if "put_back" in deeds:
        yield say("Only a note's body and a memory's pin can be changed there. For the rest: aldus edit ID")
    if done.dry_run:
        yield say("A dry run: nothing was changed.")
        return
    if done.previous:
        yield say("The notes in {folder} stay there, and are no longer kept current.", folder=done.previous)
    if "waiting" in deeds:
        yield say("What contradicts another memory waits for you: aldus inbox")
    if "conflict" in deeds:
        yield say("Both wordings are kept. Choose: aldus inbox")
    if any(taken.what == "removed" and taken.asked for taken in done.taken):
        yield say("Nothing is archived until you agree: aldus approve for a memory, aldus inbox for the rest")
    if deeds & {"edited", "added", "pinned", "unpinned", "private"}:
        yield say("Each is a change of its own: aldus log, aldus undo")
    if done.written and not deeds:
        yield say("To take in your edits, run aldus mirror again; `aldus tick` does it too.")
