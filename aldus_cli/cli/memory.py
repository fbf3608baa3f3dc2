"""memory and context."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Id, IdOrWords, Ids, Json, SentenceCommand, family
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed, grouped, number, record_table
from aldus_cli.cli.references import named, one_named
from aldus_cli.cli.text_input import text_from
from aldus_cli.features.memory.brief import MAX_CHARACTERS
from aldus_cli.features.memory.memories import Concept
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Memory, Record
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import basis, state

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

app, memory = family(), family()
app.add_typer(memory, name="memory")

Words = Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", show_default=False)]
State = Annotated[
    str | None,
    typer.Option(
        "--state",
        metavar="STATE",
        help="active, unconfirmed (or candidate), superseded, archived, rejected or all.",
    ),
]
Kind = Annotated[str | None, typer.Option("--kind", metavar="KIND", help="Such as preference, principle or goal.")]
Project = Annotated[str | None, typer.Option("--project", metavar="NAME", help="A project, or none for global.")]


@memory.callback(invoke_without_command=True)
def memories(
    ctx: typer.Context, state: State = None, kind: Kind = None, project: Project = None, as_json: Json = False
) -> None:
    """List memories, and confirm, correct or retire them.

    \b
    aldus memory --state candidate
    aldus memory confirm 42
    aldus show 42
    """
    if ctx.invoked_subcommand is None:
        list_memories(None, state, kind, project, as_json)


@memory.command("list")
def list_memories(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[FILTER]...", help="As for `aldus list`.")] = None,
    state: State = None,
    kind: Kind = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """List active and waiting memories, pinned first and then by value.

    \b
    aldus memory list --kind preference seat
    """
    with opened() as aldus:
        found = aldus.memories.find(state, *(terms or ()), *([f"project:{project}"] if project else ()), kind=kind)
        empty = "No memories here. State one: aldus capture I prefer window seats"
        output.report(as_json, found, lambda: record_table(found, aldus.voice(), whole=True) or [empty])


@memory.command(cls=SentenceCommand)
def add(
    words: Words = None,
    kind: Kind = None,
    project: Project = None,
    pin: Annotated[bool, typer.Option("--pin", help="Put it in every brief.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Keep it out of briefs for assistants.")] = False,
    as_json: Json = False,
) -> None:
    """State a memory.

    \b
    aldus memory add --kind procedure Releases are tagged from main
    """
    with opened() as aldus:
        added = aldus.memories.add(text_from(words), kind=kind, project=project, pin=pin, private=private)
        heading = "Already remembered; this adds to its evidence" if added.times_said > 1 else "Remembered"
        output.report(
            as_json,
            added,
            lambda: [*changed(heading, [added], aldus.voice()), *_way_on(added), *_effects(aldus, added)],
        )


@memory.command()
def confirm(
    words: Ids,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="Leave active what it contradicts.")] = False,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why the old one no longer holds.")] = None,
    as_json: Json = False,
) -> None:
    """Make memories active. What one contradicts is superseded.

    \b
    aldus memory confirm 42 --reason "moved in May"
    aldus memory confirm 42 --keep-both
    """
    with opened() as aldus:
        found = aldus.memories.confirm(*named(aldus, words, "waiting memories"), keep_both=keep_both, reason=reason)
        lines = grouped(found, aldus.voice(), lambda m: "Confirmed" if m.is_open else "In place of")
        output.report(as_json, found, lambda: [*lines, *_effects(aldus, *found)])


@memory.command()
def reject(words: Ids, as_json: Json = False) -> None:
    """Say that memories are wrong. Aldus never suggests them again.

    \b
    aldus memory reject 42
    """
    with opened() as aldus:
        rejected = aldus.memories.reject(*named(aldus, words, "memories"))
        output.report(as_json, rejected, lambda: changed("Rejected", rejected, aldus.voice()))


@memory.command()
def archive(words: Ids, as_json: Json = False) -> None:
    """Retire memories that no longer hold.

    \b
    aldus memory archive 42
    """
    with opened() as aldus:
        archived = aldus.memories.archive(*named(aldus, words, "memories"))
        output.report(as_json, archived, lambda: changed("Archived", archived, aldus.voice()))


@memory.command()
def pin(words: Ids, off: Annotated[bool, typer.Option("--off", help="Unpin.")] = False, as_json: Json = False) -> None:
    """Put memories in every brief, in full.

    \b
    aldus memory pin 42
    aldus memory pin 42 --off
    """
    with opened() as aldus:
        pinned = aldus.memories.pin(*named(aldus, words, "memories"), pinned=not off)
        output.report(as_json, pinned, lambda: changed("Unpinned" if off else "Pinned", pinned, aldus.voice()))


@memory.command(cls=SentenceCommand)
def edit(
    id: Id,
    words: Words = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="The same as giving the words.")] = None,
    kind: Kind = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Correct a memory. New words make a new version; with nothing given, your editor opens.

    \b
    aldus memory edit 42 I prefer aisle seats on long flights
    aldus memory edit 42 --kind constraint
    """
    with opened() as aldus:
        old = aldus.records.get(number := one_named(aldus, id, "memories"))
        if not isinstance(old, Memory):
            raise Refused(f"{old.id} is a {old.type}, not a memory.")
        if words or text or kind or project:
            [new] = aldus.records.edit(
                number, title=text or (text_from(words) if words else None), kind=kind, project=project
            )
        else:
            from aldus_cli.cli.editor import edit_until_accepted

            new = edit_until_accepted(
                aldus.records.draft(number)[1], lambda draft: aldus.records.apply_draft(old, draft)
            )
        output.report(
            as_json,
            new,
            lambda: [
                *changed("Edited" if new.id == old.id else f"In place of {old.id}", [new], aldus.voice()),
                *_effects(aldus, new),
            ],
        )


@memory.command()
def history(words: IdOrWords, as_json: Json = False) -> None:
    """Show a memory's versions, oldest first.

    \b
    aldus memory history 42
    """
    with opened() as aldus:
        chain = aldus.memories.history(one_named(aldus, words, "memories"))
        output.report(as_json, chain, lambda: _chain_lines(chain, aldus.voice()))


@memory.command("map")
def concept_map(
    concept: Annotated[str | None, typer.Argument(metavar="[CONCEPT]")] = None, as_json: Json = False
) -> None:
    """Draw memories, thoughts and decisions as a tree of concepts.

    \b
    aldus memory map
    aldus memory map pricing
    """
    with opened() as aldus:
        found = aldus.memories.map(concept)
    lines = [line for one in found for line in (Styled(one.name, "bold"), *_branches(one, ""))]
    output.report(
        as_json, found, lambda: lines or ["No concepts here. They come from what you capture: aldus capture TEXT"]
    )


@app.command(cls=SentenceCommand)
def context(
    words: Annotated[list[str] | None, typer.Argument(metavar="[QUERY]...", show_default=False)] = None,
    assistant: Annotated[bool, typer.Option("--assistant", help="Obey scopes, and leave out what is private.")] = False,
    project: Annotated[str | None, typer.Option("--project", metavar="NAME", help="If not this folder's.")] = None,
    limit: Annotated[
        int, typer.Option("--limit", "--max-chars", min=200, metavar="N", help="In characters.")
    ] = MAX_CHARACTERS,
    as_json: Json = False,
) -> None:
    """Sum up memories, decisions and open work in Markdown.

    \b
    aldus context
    aldus context --assistant travel booking | pbcopy
    """
    with opened(create=not assistant) as aldus:
        brief = aldus.context(" ".join(words) if words else None, assistant=assistant, project=project, limit=limit)
        sees_memories = any(p.granted for p in aldus.trust.permissions() if p.scope == "memory.read")
    output.report(as_json, brief, lambda: brief.text.splitlines())
    if assistant and not sees_memories:
        output.notice("Memories are left out. To let assistants read them: aldus permissions grant memory.read")
    if len(brief.text) > limit:
        output.notice(f"The pinned memories alone pass {limit} characters. Unpin some: aldus memory pin ID --off")


def _effects(aldus: "Aldus", *memories: Record) -> list[Line]:
    return [line for one in memories for line in aldus.memories.effects(one.id or 0)]


def _way_on(added: Memory) -> list[Line]:
    if not added.conflicts_with:
        return []
    return [f"To replace {added.conflicts_with}: aldus memory confirm {added.id}; to keep both, add --keep-both"]


def _chain_lines(chain: Sequence[Memory], say: Voice) -> Iterator[Line]:
    for version in chain:
        yield from table([[number(version), version.text]], main=1, whole=True)
        since = f"{say.when(version.created_at)}, {basis(version, say)}" if version.created_at else basis(version, say)
        facts = f"{since}; {state(version.state, say)}{f': {version.retired}' if version.retired else ''}"
        yield from (Styled(line, "dim") for line in wrapped(facts, " " * (len(str(version.id)) + 4)))


def _branches(concept: Concept, stem: str) -> Iterator[Line]:
    count = len(concept.records) + len(concept.narrower)
    for place, record in enumerate(concept.records, 1):
        row: list[Cell] = [number(record), record.text, Styled(record.type, "dim")]
        yield from table([row], main=1, indent=stem + ("└─ " if place == count else "├─ "))
    for place, narrower in enumerate(concept.narrower, len(concept.records) + 1):
        yield [stem + ("└─ " if place == count else "├─ "), Styled(narrower.name, "bold")]
        yield from _branches(narrower, stem + ("   " if place == count else "│  "))
