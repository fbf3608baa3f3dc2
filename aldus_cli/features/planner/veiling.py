"""A plan as someone may see it who may not see all that it was made from."""

from collections.abc import Callable
from dataclasses import replace

from aldus_cli.features.planner.reasons import Reasons
from aldus_cli.features.planner.replanning import Plan
from aldus_cli.features.planner.warning import dangers
from aldus_cli.model.records import Record
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.text.voice import Voice


def discreet(plan: Plan, say: Voice) -> Plan:
    """The same work in the same order, for a screen that others can see. What is private keeps its id and times."""
    bare = {"text": say("private"), "project": None, "tags": (), "waiting_on": None}
    blank = {number: replace(one, **bare) for number, one in plan.world.commitments.items() if not ONLOOKER.allows(one)}  # type: ignore[arg-type]
    world = replace(plan.world, commitments=plan.world.commitments | blank)
    return replace(plan, world=world, reasons=Reasons(world, plan.schedule, plan.request.leanings, say))


def veiled(plan: Plan, may_see: Callable[[Record], bool], say: Voice) -> Plan:
    """Every reason is worded anew, from a world in which what is hidden has no words to quote."""
    hidden = {number for number, commitment in plan.world.commitments.items() if not may_see(commitment)}
    blank = {number: replace(plan.world.commitments[number], text=say("private")) for number in hidden}
    memories = {number: replace(one, private=not may_see(one)) for number, one in plan.world.memories.items()}
    whole = replace(plan.world, commitments=plan.world.commitments | blank, memories=memories)
    world = replace(whole, tasks={number: task for number, task in whole.tasks.items() if number not in hidden})
    slots = {number: spans for number, spans in plan.schedule.slots.items() if number not in hidden}
    schedule = replace(plan.schedule, slots=slots)
    reasons = Reasons(world, schedule, plan.request.leanings, say)
    return replace(
        plan,
        world=world,
        request=replace(plan.request, tasks=[task for task in plan.request.tasks if task.id not in hidden]),
        schedule=schedule,
        reasons=reasons,
        slots=[(span, n, reasons.slot(world.tasks[n])) for span, n, _ in plan.slots if n not in hidden],
        risks=[danger for danger in dangers(whole, say) if danger.task not in hidden],
    )
