"""Everything that Aldus can be asked to do, each declared once.

An operation is named for a method of `Aldus`, whose signature gives its arguments and its result. Its entry here gives
the rest. The HTTP routes, `Client`, the assistant's view, the gate, the MCP tools and docs/library.md follow from the
two. This table is only data and lies in the lowest layer, so that the gate and the reader can use it too.
"""

from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from aldus_cli.model.edits import within
from aldus_cli.model.fields import Reach


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"  # it takes two approvals, and cannot be taken back


class Assistant(Enum):
    """What an assistant gets when it calls an operation."""

    NOTHING = auto()  # it may still propose the operation, if that has an `action`
    ALL = auto()  # the owner's result, which holds nothing of any record
    VISIBLE = auto()  # of the records that are returned, those that it may see; an `id` must be one of them
    VIEW = auto()  # what the function for it in operations/views.py returns
    VIEW_ONLY = auto()  # the same, and the owner has no such operation


class Route(NamedTuple):
    """A GET takes its arguments in the query, and comes in pages if it gives a list. The others take a JSON body."""

    address: str
    name: str  # in the OpenAPI document
    body: str | None = None  # the name of its body there, by default made from its own
    when: tuple[str, str | bool] | None = None  # the parameter and value that pick it, among operations on one route
    renamed: Mapping[str, str] = {}
    required: tuple[str, ...] = ()  # although the method has a default
    needs_body: bool = True


class ActionType(NamedTuple):
    """How the gate treats a proposal. Vaults store the name."""

    name: str
    verb: str  # starts the summary that the user approves
    risk: Risk
    details: tuple[str, ...] = ()  # the arguments besides ids that an assistant may give
    scope: str | None = None  # without it the action waits, however far its proposer is trusted


class Tool(NamedTuple):
    """An MCP tool. It proposes the operation if that has an `action`, and else calls it."""

    name: str
    profiles: tuple[str, ...]
    description: str | None = None  # None where servers/mcp/tools.py words the tool itself
    reason: str | None = None  # for a proposal that gives none


class Operation(NamedTuple):
    name: str
    route: Route | None = None
    assistant: Assistant = Assistant.NOTHING
    needs_memories: bool = False  # an assistant must have the scope that shows it memories
    action: ActionType | None = None
    tools: tuple[Tool, ...] = ()
    local: tuple[str, ...] = ()  # arguments that only a caller in the same process has


class Call(NamedTuple):
    """An operation with its arguments, as a value: `Call("work.done", {"ids": [41]})`."""

    operation: str
    arguments: Mapping[str, Any] = {}


# These two are also what an edit is graded as, when it would change a deadline or a memory.
MOVE_DEADLINE = ActionType("move_deadline", "Change the deadline of", Risk.HIGH)
SUPERSEDE = ActionType("supersede_memory", "Replace the memory", Risk.HIGH, ("title",), scope="memory.write")
_PROPOSING = ("memory", "actions")

_DECLARED = (
    Operation(
        "capture",
        Route("POST /inputs", "capture", "Capture", renamed={"key": "Idempotency-Key"}),
        Assistant.VIEW,
        tools=(Tool("capture", ("capture",)),),
    ),
    Operation("today", Route("GET /plan", "today"), Assistant.VIEW, tools=(Tool("today", ("today",)),)),
    Operation(
        "now",
        Route("GET /plan/now", "now"),
        Assistant.VIEW,
        tools=(Tool("now", ("today",), "The one commitment to turn to now, and why."),),
    ),
    Operation("search", Route("GET /search", "search"), Assistant.VIEW, tools=(Tool("search", ("memory", "streams")),)),
    Operation("context", Route("GET /context", "context"), Assistant.VIEW, tools=(Tool("context", ("memory",)),)),
    Operation("ask", Route("POST /ask", "ask", "Ask")),
    Operation("redact", Route("POST /redact", "redact", "Redact")),
    Operation("export", Route("GET /export", "export")),
    *map(Operation, ("learn", "tick", "backup", "enrich_in_background")),
    Operation("propose", Route("POST /actions", "propose", "Proposal"), Assistant.VIEW_ONLY),
    # Records
    Operation(
        "records.find",
        Route("GET /records", "list_records"),
        Assistant.VISIBLE,
        tools=(Tool("list", ("today", "streams", "actions")),),
        local=("replan",),
    ),
    Operation(
        "records.show",
        Route("GET /records/{id}", "show"),
        Assistant.VIEW,
        tools=(
            Tool("show", ("today", "streams", "actions"), "One record in full, with its notes and links."),
            Tool("get_memory", ("memory",)),
        ),
        local=("replan",),
    ),
    Operation("records.named", Route("GET /records/named", "named"), Assistant.VISIBLE),
    Operation("records.get", Route("GET /records/{id}", "show"), Assistant.VISIBLE),
    Operation(
        "records.edit",
        Route("PATCH /records", "edit", "Edit"),
        action=ActionType("edit", "Edit", Risk.MEDIUM, (*within(Reach.AGENT), "scope", "when")),
        tools=(Tool("edit", ("actions",)), Tool("update_memory", ("memory",)), Tool("supersede_memory", ("memory",))),
    ),
    Operation("records.note", Route("POST /records/{id}/notes", "note", "Note")),
    Operation(
        "records.delete",
        Route("POST /records/delete", "delete", "Ids"),
        action=ActionType("delete", "Delete", Risk.HIGH),
    ),
    Operation("records.reopen", Route("POST /records/reopen", "reopen", "Ids")),
    # Work
    Operation("work.start", Route("POST /work/start", "start", "Timing")),
    Operation("work.stop", Route("POST /work/stop", "stop", "Timing", needs_body=False)),
    Operation(
        "work.done",
        Route("POST /work/done", "done", "Closing"),
        action=ActionType("complete", "Complete", Risk.MEDIUM),
        tools=(
            Tool(
                "complete",
                ("actions",),
                "Mark a commitment as done. "
                "Depending on the user's trust it happens at once, or waits for their approval.",
                reason="the user said that it is done",
            ),
        ),
    ),
    Operation("work.skip", Route("POST /work/skip", "skip", "Skipping")),
    Operation(
        "work.cancel", Route("POST /work/cancel", "cancel", "Ids"), action=ActionType("cancel", "Drop", Risk.HIGH)
    ),
    Operation(
        "deferring.move",
        Route("POST /work/move", "move", "Move"),
        action=ActionType("move", "Move", Risk.MEDIUM, ("when",)),
    ),
    Operation("deferring.snooze", Route("POST /work/snooze", "snooze", "Snooze")),
    Operation("deferring.wait"),
    Operation("deferring.block", Route("POST /work/block", "block", "Blockers")),
    Operation("deferring.unblock", Route("POST /work/unblock", "unblock", "Blockers", required=("on",))),
    Operation("where.done", Route("POST /where/done", "done_where")),
    Operation("where.cancel", Route("POST /where/cancel", "cancel_where")),
    Operation("where.move", Route("POST /where/move", "move_where")),
    Operation("where.snooze", Route("POST /where/snooze", "snooze_where")),
    Operation("where.edit", Route("POST /where/edit", "edit_where")),
    Operation("steps.find", Route("GET /records/{id}/steps", "steps"), Assistant.VISIBLE),
    Operation(
        "steps.add",
        Route("POST /records/{id}/steps", "add_steps", "NewSteps"),
        action=ActionType("add_steps", "Add steps to", Risk.MEDIUM, ("steps",)),
        tools=(
            Tool(
                "add_steps",
                ("actions",),
                "Break a commitment into steps, or add items to a list. Each may hold a length: 'outline 2h'.",
                reason="the user asked for it",
            ),
        ),
    ),
    Operation("steps.order", Route("PUT /records/{id}/steps/order", "order_steps", "StepOrder")),
    Operation("away.find", Route("GET /away", "list_away"), Assistant.VISIBLE),
    Operation("away.add", Route("POST /away", "add_away", "NewAway")),
    Operation("away.back", Route("POST /away/back", "come_back", "Back", needs_body=False)),
    # Time worked
    Operation(
        "timesheet.report",
        Route("GET /time", "time_worked"),
        Assistant.VIEW,
        tools=(Tool("time_worked", ("streams",)),),
    ),
    Operation("timesheet.add", Route("POST /time", "add_time", "NewTime")),
    Operation("timesheet.edit", Route("PATCH /time", "edit_time", "TimeEdit")),
    Operation("timesheet.delete", Route("POST /time/delete", "delete_time", "Ids")),
    # The plan
    Operation("planner.today", Route("GET /plan", "today"), Assistant.VIEW, local=("brief",)),
    Operation("planner.now", Route("GET /plan/now", "now"), Assistant.VIEW, local=("discreet",)),
    Operation("planner.plan", Route("POST /plan", "plan")),
    Operation(
        "planner.day", Route("GET /plan/day", "day"), Assistant.VIEW, tools=(Tool("day", ("today",)),), local=("brief",)
    ),
    Operation("planner.week", Route("GET /plan/week", "week"), Assistant.VIEW, tools=(Tool("week", ("today",)),)),
    Operation(
        "planner.streams",
        Route("GET /streams", "streams"),
        Assistant.VIEW,
        tools=(Tool("streams", ("streams",)),),
        local=("of",),
    ),
    Operation(
        "pins.place",
        Route("POST /records/{id}/place", "place", "Place"),
        action=ActionType("place", "Pin a block of", Risk.MEDIUM, ("when", "minutes")),
        tools=(
            Tool(
                "place",
                ("actions",),
                "Pin one block of a task to a clock time, such as 'friday 2pm'. The rest is planned round it.",
                reason="the user asked for it",
            ),
        ),
    ),
    Operation(
        "pins.unplace",
        Route("POST /records/{id}/unplace", "unplace", "Unplace", needs_body=False),
        action=ActionType("unplace", "Unpin the blocks of", Risk.MEDIUM),
        tools=(
            Tool(
                "unplace",
                ("actions",),
                "Give a task's pinned blocks back to the planner.",
                reason="the user asked for it",
            ),
        ),
    ),
    *map(Operation, ("planner.review", "planner.habits", "planner.reset_habits")),
    *map(Operation, ("calendars.find", "calendars.add", "calendars.remove", "calendars.refresh", "calendars.events")),
    Operation("calendars.named", Route("GET /events/named", "named_events")),
    # Thoughts, decisions and projects
    *map(Operation, ("thoughts.explore", "thoughts.archive", "thoughts.convert")),
    *map(Operation, ("decisions.supersede", "decisions.retract")),
    Operation("projects.find", Route("GET /projects", "list_projects"), Assistant.VIEW),
    # The name is no part of the path, since it may hold a slash.
    Operation("projects.get", Route("GET /project", "get_project"), Assistant.VIEW),
    Operation("projects.add", Route("POST /projects", "add_project", "NewProject")),
    Operation("projects.edit", Route("PATCH /projects", "edit_project", "ProjectEdit")),
    Operation("projects.rename", Route("POST /projects/rename", "rename_project", "Renamed")),
    Operation("projects.archive", Route("POST /projects/{verb}", "shelve_project", "Named", when=("verb", "archive"))),
    Operation(
        "projects.unarchive", Route("POST /projects/{verb}", "shelve_project", "Named", when=("verb", "unarchive"))
    ),
    *map(Operation, ("projects.merge", "projects.tie", "projects.untie")),
    # People
    Operation("people.find", Route("GET /people", "list_people"), Assistant.VIEW),
    Operation(
        "people.get",
        Route("GET /person", "get_person"),
        Assistant.VIEW,
        tools=(Tool("person", ("streams",), "What a person owes and is owed, what to raise, and the next meeting."),),
    ),
    Operation("people.add", Route("POST /people", "add_person", "NewPerson")),
    Operation("people.edit", Route("PATCH /people", "edit_person", "PersonEdit")),
    Operation("people.rename", Route("POST /people/rename", "rename_person", "RenamedPerson")),
    Operation("people.merge", Route("POST /people/merge", "merge_people", "MergedPeople")),
    Operation("people.raise_with", Route("POST /people/raise", "raise_with", "Point")),
    Operation("gate.forget_person", Route("POST /actions/forget-person", "forget_person", "ForgottenPerson")),
    # What was captured
    Operation("inbox.waiting", Route("GET /inbox", "inbox"), local=("replan",)),
    Operation("inbox.answer", Route("POST /inbox/{id}", "answer", "Choice")),
    Operation("inbox.refile", Route("POST /records/{id}/type", "refile", "Refile")),
    *map(Operation, ("corrections.find", "corrections.drop")),
    Operation("inputs.find", Route("GET /inputs", "list_inputs")),
    Operation("inputs.get", Route("GET /inputs/{id}", "get_input")),
    # Memories
    Operation(
        "memories.find",
        Route("GET /memories", "list_memories"),
        Assistant.VISIBLE,
        needs_memories=True,
        tools=(Tool("list_memories", ("memory",)),),
    ),
    Operation(
        "memories.add",
        Route("POST /memories", "add_memory", "NewMemory"),
        Assistant.VIEW,
        tools=(Tool("add_memory", ("memory",)),),
    ),
    Operation("memories.confirm", Route("POST /memories/confirm", "confirm_memories", "Confirm")),
    Operation("memories.pin", Route("POST /memories/pin", "pin_memories", "Pin")),
    Operation("memories.reject", Route("POST /memories/{verb}", "retire_memories", "Ids", when=("verb", "reject"))),
    Operation(
        "memories.archive",
        Route("POST /memories/{verb}", "retire_memories", "Ids", when=("verb", "archive")),
        action=ActionType("archive_memory", "Archive the memory", Risk.HIGH),
        tools=(Tool("archive_memory", ("memory",)),),
    ),
    Operation(
        "memories.history",
        Route("GET /memories/{id}/versions", "memory_versions"),
        Assistant.VISIBLE,
        needs_memories=True,
    ),
    Operation("memories.map"),
    Operation("memories.effects"),
    # The gate
    Operation(
        "gate.waiting",
        Route("GET /actions", "list_actions", when=("all", False)),
        Assistant.VIEW,
        tools=(Tool("list_proposals", _PROPOSING),),
    ),
    Operation("gate.recent", Route("GET /actions", "list_actions", when=("all", True)), Assistant.VIEW),
    Operation(
        "gate.forget",
        Route("POST /actions/forget", "forget", "Ids"),
        action=ActionType("forget", "Forget for good", Risk.CRITICAL),
    ),
    Operation(
        "gate.purge",
        Route("POST /actions/purge", "purge"),
        action=ActionType("purge", "Erase everything for good", Risk.CRITICAL),
    ),
    Operation(
        "gate.withdraw",
        Route("POST /actions/{ref}/withdraw", "withdraw"),
        Assistant.VIEW_ONLY,
        tools=(Tool("withdraw_proposal", _PROPOSING),),
    ),
    Operation(
        "gate.approve",
        Route("POST /actions/{ref}/{decision}", "decide", when=("decision", "approve")),
        local=("deliberate",),
    ),
    Operation("gate.reject", Route("POST /actions/{ref}/{decision}", "decide", when=("decision", "reject"))),
    Operation("gate.revoke", Route("POST /actions/{ref}/{decision}", "decide", when=("decision", "revoke"))),
    Operation("trust.autonomy", Route("GET /autonomy", "autonomy"), Assistant.ALL),
    Operation("trust.set_ceiling", Route("PUT /autonomy", "set_ceiling", "Ceiling", renamed={"level": "ceiling"})),
    Operation("trust.permissions", Route("GET /permissions", "permissions"), Assistant.ALL),
    Operation("trust.grant", Route("PUT /permissions/{scope}", "grant", "Grant", required=("granted",))),
    Operation("history.log", Route("GET /activity", "activity"), Assistant.VIEW),
    Operation("history.undo", Route("POST /activity/undo", "undo", "Undo")),
    Operation("history.redo", Route("POST /activity/redo", "redo")),
    *map(Operation, ("reminders.due", "reminders.claim", "reminders.release", "reminders.is_sent")),
    *map(Operation, ("tokens.find", "tokens.add", "tokens.revoke")),
    # Models and files
    Operation("models.status", Route("GET /enrichment", "model_status")),
    Operation("models.enrich", Route("POST /enrichment", "enrich", "Enrich"), local=("progress",)),
    *map(Operation, ("models.use", "models.set_limit", "models.set_key", "models.check")),
    *map(Operation, ("models.usage", "models.withheld", "searching.rebuild", "learning.sources")),
    Operation("learning.learn", local=("progress",)),
    Operation("exchange.import_file", local=("progress",)),
    *map(Operation, ("exchange.export_file", "exchange.content")),
    *map(Operation, ("mirror.sync", "mirror.stop", "mirror.folder", "mirror.health")),
)

OPERATIONS = {one.name: one for one in _DECLARED}
PROPOSABLE = {action.name: action for action in (*(one.action for one in _DECLARED), SUPERSEDE) if action}
FILTERED = ("complete", "cancel", "move", "edit")  # a proposal of these may give a filter in place of ids
# Only Aldus itself proposes the rest. These, by their operations, are for what a language model reads in a capture.
OWN_ACTIONS = {
    "work.skip": ActionType("skip", "Skip", Risk.MEDIUM),
    "deferring.wait": ActionType("wait", "Wait on someone for", Risk.MEDIUM),
    "deferring.unblock": ActionType("stop_waiting", "Stop waiting for", Risk.MEDIUM),
    "timesheet.add": ActionType("log_time", "Log time on", Risk.MEDIUM),
}
ACTION_TYPES = PROPOSABLE | {
    action.name: action
    for action in (
        MOVE_DEADLINE,
        *OWN_ACTIONS.values(),
        ActionType("forget_person", "Forget for good the person", Risk.CRITICAL),
        ActionType("move_slipped", "Reschedule", Risk.MEDIUM),
        ActionType("make_repeat", "Make a repeat of", Risk.HIGH),
    )
}
PROFILES = {
    profile: tuple(tool.name for one in _DECLARED for tool in one.tools if profile in (*tool.profiles, "full"))
    for profile in ("capture", "today", "memory", "streams", "actions", "full")
}
