"""steps, and the offer to finish a whole after its last step."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output, prompts
from aldus_cli.cli.arguments import Id, Json, SentenceCommand, family, ids, option
from aldus_cli.cli.record_lines import grouped, step_table
from aldus_cli.cli.references import are_ids, one_named
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Commitment
from aldus_cli.model.text import excerpt
from aldus_cli.wording.steps import time_left
from aldus_cli.wording.text import visible

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

app = family()


@app.command(cls=SentenceCommand)
def steps(
    id: Id,
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="[STEP]...", help="Each in its own quotes.", show_default=False)
    ] = None,
    order: Annotated[str | None, option("--order", "IDS", "Put these steps first, in this order: 44,42.")] = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Take the steps as written, with no length or date.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a commitment's steps, add some, or put them in order.

    `aldus edit ID --parent ID` makes a step of a commitment that is there already.

    \b
    aldus steps 41 "data model 6h" "charts 3h by friday"
    aldus steps shopping milk eggs "olive oil"
    aldus steps 41 --order 44,42
    aldus steps 41
    """
    if texts and order is not None:
        raise InvalidInput("Add the steps first, and then put them in order by their ids.")
    with prompts.opened() as aldus:
        number, say = one_named(aldus, id, "commitments"), aldus.voice()
        if texts and not are_ids([id]):
            # In `steps acme dashboard "charts"`, the second word is still the title's.
            title = aldus.records.get(number).text.casefold().split()
            texts = list(dropwhile(lambda text: text.casefold() in title, texts))
        if texts:
            tree = aldus.steps.add(number, steps=texts, literal=literal)
        elif order is not None:
            tree = aldus.steps.order(number, first=ids(order.replace(",", " ").split() or [order]))
        else:
            tree = aldus.steps.find(number)
        foot = (
            time_left(tree, say) if tree[1:] else say("It has no steps. Add some: aldus steps {id} STEP...", id=number)
        )
        output.report(as_json, tree, lambda: [*step_table(tree, say), *([foot] if foot else [])])


def offer_to_finish(aldus: "Aldus", closed: Sequence[Commitment], *, as_json: bool) -> None:
    if not any(one.parent for one in closed):
        return
    from aldus_cli.features.commitments.nesting import offer

    say = aldus.voice()
    for whole in aldus.steps.ready_to_finish(closed):
        if as_json or not prompts.may_interrupt():
            output.notice(offer(whole, say))
        elif prompts.agrees(say("That was the last step. Finish “{title}” too?", title=visible(excerpt(whole.title)))):
            _finish(aldus, whole)


def _finish(aldus: "Aldus", whole: Commitment) -> None:
    closed = aldus.work.done(whole.id or 0)
    output.report(False, closed, lambda: grouped(closed, aldus.voice(), lambda c: "Next" if c.is_open else "Done"))
    offer_to_finish(aldus, closed, as_json=False)
