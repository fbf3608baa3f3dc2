"""Putting commitments under one another, and what becomes of steps when their whole reopens or comes round again."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from aldus_cli.model.errors import Refused
from aldus_cli.model.fields import declared
from aldus_cli.model.records import Commitment, CommitmentKind, LinkKind, Record, Status
from aldus_cli.model.steps import DEEPEST, as_tree
from aldus_cli.model.text import excerpt
from aldus_cli.store import evidence, links, people, privacy, records, steps
from aldus_cli.store.changes import Changes
from aldus_cli.store.elapsed import shift_between, shifted
from aldus_cli.store.timers import stop_timer
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

_RETURNING = [*(name for name, field in declared(Commitment).items() if field.carried), "private", "waiting_on"]


def steps_below(ws: Workspace, wholes: Sequence[Commitment], **criteria: Any) -> list[Commitment]:
    """At any depth, open or closed, whoever may see them."""
    uuids = steps.below(ws.vault, [whole.uuid for whole in wholes])
    return records.find(ws, Commitment, uuid=uuids, **criteria) if uuids else []


def tree(ws: Workspace, whole: Commitment) -> list[Commitment]:
    """It and the steps that the actor may see, each before its own."""
    found = as_tree([whole, *ws.audience().among(steps_below(ws, [whole]))])
    end = next((at for at, (depth, _) in enumerate(found) if at and not depth), None)
    return [one for _, one in found[:end]]


def check_parent(ws: Workspace, number: int, levels: int = 1) -> Commitment:
    """The commitment, if that many levels of steps can go under it."""
    [parent] = records.get_all(ws, [number], Commitment)
    if not parent.is_open:
        raise Refused(f"{number} is {parent.status}, so it takes no steps. `aldus reopen {number}` opens it.")
    if parent.kind == CommitmentKind.AWAY:
        raise Refused(f"{number} is time away, which has no steps.")
    if len(steps.above(ws.vault, parent.uuid)) + levels > DEEPEST:
        raise Refused(f"Steps nest at most {DEEPEST} deep. Put it under one that is higher up.")
    return parent


def put_under(ws: Workspace, changes: Changes, step: Commitment, number: int | None) -> None:
    """As the last step, or with None as no step. It takes the parent's project and deadline, unless it has its own."""
    if number == step.parent:
        return
    if number is None:
        records.update(changes, step, parent=None, position=0)
        return
    vault, target = changes.vault, records.uuid_of(changes.vault, number) or ""
    if step.uuid == target or step.uuid in steps.above(vault, target):
        which = "itself" if step.uuid == target else f"{number}, which is one of its own steps"
        raise Refused(f"That would be a cycle: {step.id} cannot be a step of {which}.")
    levels = max(len(steps.above(vault, one)) for one in (step.uuid, *steps.below(vault, [step.uuid])))
    parent = check_parent(ws, number, levels - len(steps.above(vault, step.uuid)) + 1)
    own = steps.row(vault, step.uuid)
    former = steps.row(vault, own["parent"]) if own["parent"] else {}
    taken = {"project": records.project_uuid(vault, parent), "deadline": parent.deadline}
    taken = {name: value for name, value in taken.items() if value and own[name] in (None, former.get(name))}
    taken |= {"snoozed_until": parent.snoozed_until} if parent.snoozed_until and not step.snoozed_until else {}
    records.update(changes, step, parent=number, position=steps.next_position(vault, parent.uuid), **taken)
    if parent.private:
        privacy.make_private(changes, [step.uuid])


def edited(ws: Workspace, changes: Changes, before: Commitment, parent: int | None) -> None:
    """After its other fields. `parent` is the one that the edit gives it, with 0 for none."""
    if parent is not None:
        put_under(ws, changes, records.fresh(ws, [before])[0], parent or None)
    if parent or before.parent or before.steps_total:
        check_step(records.fresh(ws, [before])[0])


def check_step(step: Commitment) -> None:
    if step.parent and step.rule:
        raise Refused(
            f"A step cannot repeat by itself. It returns with the whole: aldus edit {step.parent} --repeat RULE"
        )
    if step.kind == CommitmentKind.AWAY and (step.parent or step.steps_total):
        raise Refused("Time away has no steps, and cannot be one.")


def reorder(ws: Workspace, changes: Changes, whole: Commitment, first: Sequence[int]) -> None:
    """These steps come first, in this order, and the others keep theirs."""
    named = records.get_all(ws, first, Commitment)
    if stranger := next((one for one in named if one.parent != whole.id), None):
        raise Refused(f"{stranger.id} is not a step of {whole.id}. `aldus steps {whole.id}` shows which are.")
    present = [one["id"] for one in steps.of(changes.vault, whole.uuid)]
    by_uuid = {one.uuid: one for one in records.find(ws, Commitment, uuid=present)}
    for position, uuid in enumerate(dict.fromkeys([*(one.uuid for one in named), *present]), 1):
        records.update(changes, by_uuid[uuid], position=position)
    changes.about(*(one.uuid for one in named))


def reopen_steps(ws: Workspace, changes: Changes, whole: Commitment) -> None:
    """Those that were closed by closing it. One that was done before stays done."""
    if below := steps_below(ws, [whole]):
        together = steps.closed_with(changes.vault, whole.uuid)
        for step in (one for one in below if one.uuid in together):
            records.update(changes, step, status=Status.CAPTURED, closed_at=None)


def check_reopened(ws: Workspace, reopened: Sequence[Commitment]) -> None:
    for step in reopened:
        if step.parent and not (parent := records.get_all(ws, [step.parent], Commitment)[0]).is_open:
            both = f"aldus reopen {parent.id} {step.id}"
            raise Refused(f"{step.id} is a step of {parent.id}, which is {parent.status}. To open both: {both}")


def before_deleting(ws: Workspace, changes: Changes, record: Record) -> None:
    below = steps.below(changes.vault, [record.uuid])
    for uuid in below:
        stop_timer(ws, changes, uuid)
    if below and not ws.is_veiled:
        say = ws.voice()
        note = say.count(len(below), "Its step is deleted with it.", "Its {n} steps are deleted with it.")
        ws.vault.after_commit(lambda: ws.prompts.notice(note))


def bring_round(ws: Workspace, changes: Changes, old: Commitment, new: Commitment) -> None:
    """Give the next occurrence of a repeat the last one's steps, all open. Only a deleted step does not return."""
    if steps.of(changes.vault, old.uuid):
        [new] = records.fresh(ws, [new])
        _copy_steps(ws, changes, old, new, shift_between(old, new))


def _copy_steps(ws: Workspace, changes: Changes, old: Commitment, new: Commitment, shift: timedelta) -> None:
    vault = changes.vault
    for row in steps.of(vault, old.uuid):
        [step] = records.find(ws, Commitment, uuid=row["id"])
        fields = {name: getattr(step, name) for name in _RETURNING} | shifted(step, shift)
        fields |= {"deadline": new.deadline} if step.deadline == old.deadline else {}
        follow_up = step.follow_up and step.follow_up + shift
        copy = Commitment(**fields, parent=new.id, position=step.position, follow_up=follow_up)
        project = row["project"] if step.project != old.project else records.project_uuid(vault, new)
        uuid = records.derived_uuid(vault, step.uuid, "next")
        copy = replace(copy, snoozed_until=new.snoozed_until)
        copy = records.add(changes, copy, source=records.input_uuid(vault, step), project=project, uuid=uuid)
        people.copy_ties(changes, step, copy)
        # By either of these, forgetting one occurrence of a step finds the others.
        if evidence.sources(ws, step):
            evidence.cite_again(changes, copy, [step])
        else:
            links.add(changes, copy, LinkKind.CAME_FROM, step)
        _copy_steps(ws, changes, step, copy, shift)


def ready_to_finish(ws: Workspace, closed: Sequence[Commitment]) -> list[Commitment]:
    """The open wholes whose last steps these were."""
    parents = [one.parent for one in closed if one.parent and not one.is_open]
    wholes = records.open_commitments(ws, id=parents) if parents else []
    return [whole for whole in wholes if 0 < whole.steps_done == whole.steps_total]


def offer(whole: Commitment, say: Voice) -> str:
    title = excerpt(whole.title)
    return say("That was the last step of “{title}”. To finish it: aldus done {id}", title=title, id=whole.id)
