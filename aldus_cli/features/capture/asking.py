"""The questions that filing raises about news of earlier work, and how their answers carry the news out."""

from collections.abc import Sequence

from aldus_cli.features.capture import deeds
from aldus_cli.features.capture.life import VaultLife
from aldus_cli.features.commitments.work import get_open
from aldus_cli.model import records as r
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.text import excerpt
from aldus_cli.store import evidence, inputs, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.inputs import Input
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import reader
from aldus_cli.text.reading import Act, Context, Intent
from aldus_cli.text.voice import Voice

WHICH = "which"
MOST_CANDIDATES = 8


def question(kind: str, text: str, options: dict[str, str], about: r.Record) -> r.Question:
    shared = {name: getattr(about, name) for name in ("input_id", "private", "created_at")}
    return r.Question(
        kind=kind, text=text, values=tuple(options), options=tuple(options.values()), about=about.id, **shared
    )


def which_one(kept: r.Record, intent: Intent, candidates: Sequence[r.Commitment], say: Voice) -> r.Question:
    """`kept` holds the user's words until they answer. The last value says what they were taken to do."""
    options = {f"#{c.id}": f"{excerpt(c.title)} (#{c.id})" for c in candidates[:MOST_CANDIDATES]}
    text = say("Which commitment does “{title}” mean?", title=excerpt(kept.text))
    effect = {
        Intent.DONE: say("It will be marked as done."),
        Intent.CANCEL: say("It will be cancelled or skipped."),
        Intent.MOVE: say("It will be moved."),
    }.get(intent, "")
    return question(WHICH, f"{text} {effect}".strip(), options | {f"none {intent}": say("None of these")}, kept)


def what_is_missing(commitment: r.Commitment, intent: Intent, say: Voice) -> r.Question | None:
    """Its kind is the intent."""
    title = excerpt(commitment.title)
    text = {
        Intent.MOVE: say("When should “{title}” move to?", title=title),
        Intent.REMIND: say("When do you want the reminder of “{title}”?", title=title),
        Intent.RESIZE: say("How long will “{title}” take?", title=title),
        Intent.AWAIT: say("Whom does “{title}” wait on?", title=title),
    }.get(intent)
    return question(intent, text, {"none": say("Leave it as it is")}, commitment) if text else None


def settle_which(ws: Workspace, changes: Changes, asked: r.Question, kept: r.Record, number: int) -> r.Commitment:
    source, quote = inputs.behind(ws, kept)
    _, _, intent = asked.values[-1].partition(" ")
    act = _read(ws, source, quote, number, Intent(intent) if intent else None)
    [commitment] = get_open(ws, [number], exactly=True)
    if not act.calls and (further := what_is_missing(commitment, act.intent, ws.voice())):
        further = records.add(changes, further, source=source.uuid, project=None)
        ws.vault.after_commit(lambda: ws.prompts.notice(f"{further.text} aldus answer {further.id} …"))
    elif not act.calls:
        raise Refused(f"“{excerpt(quote)}” changes nothing of {number}. To keep it as a note, answer none.")
    records.update(changes, kept, state=r.ThoughtState.ARCHIVED)
    if source.uuid:
        evidence.cite(changes, commitment, source.uuid, "update", quote, max(source.text.find(quote), 0))
    return _carry_out(ws, changes, source, act, number) if act.calls else commitment


def settle_missing(ws: Workspace, changes: Changes, asked: r.Question, words: str) -> r.Commitment:
    number, source = asked.about or 0, Input(words, ws.now(), ws.actor, private=asked.private)
    act = _read(ws, source, words, number, Intent(asked.kind))
    if not act.calls:
        raise InvalidInput(f"“{excerpt(words)}” does not answer question {asked.id}: {asked.text}")
    return _carry_out(ws, changes, source, act, number)


def _read(ws: Workspace, source: Input, words: str, number: int, intent: Intent | None) -> Act:
    get_open(ws, [number], exactly=True)
    life = VaultLife(ws, source.at)
    if (work := life.numbered(number)) is None:
        raise Refused(f"{number} is not work that was open when this was written.")
    return reader.read_as_act(words, work, intent, Context(source.at, ws.settings.conventions, life=life))


def _carry_out(ws: Workspace, changes: Changes, source: Input, act: Act, number: int) -> r.Commitment:
    verb = changes.verb
    deed = deeds.carry_out(ws, changes, source, number, act.calls)
    changes.verb = verb
    return deed.commitment
