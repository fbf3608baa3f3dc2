"""What each parameter of each command is completed with."""

import re
from typing import Any

from aldus_cli.cli.completion import sources as s
from aldus_cli.cli.completion.sources import Source, fixed, ids, listed_in, names, stored

_MEMORIES = ("waiting memories", "active memories")
_CURRENT = ("open", "thoughts", "decisions", *_MEMORIES)
_CLOSED = ("closed", "closed thoughts", "closed decisions")
_open, _current, _any = ids("open"), ids(*_CURRENT), ids(*_CURRENT, *_CLOSED, "retired memories")
_waiting_actions = stored(lambda aldus: [(one.ref, one.summary) for one in reversed(aldus.gate.waiting())])
_entries = stored(
    lambda aldus: [(str(one.id), one.title) for one in reversed(aldus.timesheet.report(first="-31d").entries)]
)
_calendars = names(lambda aldus: sorted(one.name for one in aldus.calendars.find()))
_people = names(lambda aldus: aldus.people.names())
_types = fixed(("commitment", "thought", "decision", "memory"))
_memory_kinds = listed_in("model.records", "MemoryKind")
_commitment_kinds = listed_in("model.records", "CommitmentKind")
_thought_kinds = listed_in("model.records", "ThoughtKind")

# By the command's path, then the option's name or the first word of the argument's metavar.
BY_COMMAND: dict[str, Source] = {
    **dict.fromkeys(("capture TEXT", "add TEXT"), s.marks),
    **dict.fromkeys(("unplace ID", "done ID", "cancel ID", "wait ID", "block ID", "block --on", "unblock --on"), _open),
    **dict.fromkeys(("move ID", "snooze ID", "place ID"), s.ids_then_day),
    **dict.fromkeys(("edit ID", "refile ID"), _current),
    **dict.fromkeys(("show ID", "note ID", "delete ID", "forget ID", "log ID"), _any),
    **dict.fromkeys(("steps ID", "steps --order", "edit --parent"), _open),
    "start ID": ids("unstarted"),
    **dict.fromkeys(("time add ID", "time edit --commitment"), ids("open", "closed")),
    **dict.fromkeys(("time edit ENTRY", "time delete ENTRY"), _entries),
    "time list --by": fixed(("project", "commitment", "day")),
    "stop ID": ids("started"),
    "skip ID": ids("repeating"),
    "unblock ID": ids("held"),
    "reopen ID": ids(*_CLOSED),
    "edit --goal": ids("goals"),
    "edit --importance": fixed(("lowest", "low", "normal", "high", "highest")),
    "edit --kind": lambda request: [*_commitment_kinds(request), *_thought_kinds(request), *_memory_kinds(request)],
    "list --type": fixed(("commitment", "thought", "decision")),
    "answer ID": stored(lambda aldus: [(str(one.id), one.text) for one in aldus.inbox.waiting(replan=False).questions]),
    "answer CHOICE": s.first_only(s.options_of_question),
    "learned drop ID": stored(lambda aldus: [(str(one.id), one.text) for one in reversed(aldus.corrections.find())]),
    **dict.fromkeys(("thought explore ID", "thought archive ID", "thought convert ID"), ids("thoughts")),
    **dict.fromkeys(("decision supersede ID", "decision retract ID"), ids("decisions")),
    **dict.fromkeys(("memory confirm ID", "memory reject ID"), ids("waiting memories")),
    **dict.fromkeys(("memory archive ID", "memory edit ID"), ids(*_MEMORIES)),
    "memory pin ID": ids("active memories"),
    "memory history ID": ids(*_MEMORIES, "retired memories"),
    **dict.fromkeys(("approve ID", "reject ID"), _waiting_actions),
    "revoke ID": s.revocable,
    "undo CHANGE": s.undoable,
    **{f"project {verb} NAME": s.every_project for verb in ("show", "edit", "rename", "merge")},
    **dict.fromkeys(("project archive NAME", "project folder NAME", "project merge INTO"), s.projects),
    "project unarchive NAME": names(lambda aldus: aldus.projects.names(current=False, archived=True)),
    **dict.fromkeys(("people merge INTO", "people edit --unalias"), _people),
    "calendar add SOURCE": s.files,
    **dict.fromkeys(("calendar remove NAME", "calendar refresh NAME"), _calendars),
    "token revoke NAME": names(lambda aldus: [token.name for token in aldus.tokens.find()]),
    **dict.fromkeys(("config get KEY", "config set KEY"), s.config_keys),
    "config unset KEY": s.written_keys,
    "model key PROVIDER": fixed(("anthropic", "openai")),
    "model set LIMIT": listed_in("features.llm.policy", "LIMITS"),
    **dict.fromkeys(("capture --kind", "add --kind"), _commitment_kinds),
    "mcp --profile": listed_in("model.operations", "PROFILES"),
}
# For any command, so that a new one is completed without an entry.
_BY_NAME: dict[str, Source] = {
    "--project": s.projects,
    "ID": _current,
    "FILTER": s.filter_terms,
    "PROJECT": s.projects,
    "PERSON": _people,
    "TAG": s.tags,
    "STATUS": s.statuses,
    "TYPE": _types,
    "KIND": _memory_kinds,
    "STATE": fixed(("active", "candidate", "superseded", "archived", "rejected", "all")),
    "SCOPE": listed_in("model.visibility", "SCOPES"),
    **dict.fromkeys(("WHEN", "DAY"), s.days),
    **dict.fromkeys(("FILE", "PATH"), s.files),
    **dict.fromkeys(("DIR", "FOLDER"), s.folders),
    **dict.fromkeys(("FORMAT", "PROVIDER", "ORDER"), s.named_in_help),
}


def key_of(path: list[str], parameter: Any) -> str:
    is_option = parameter.param_type_name == "option"
    return " ".join([*path, parameter.opts[0] if is_option else metavar_of(parameter)])


def metavar_of(parameter: Any) -> str:
    found = re.search("[A-Z]+", parameter.metavar or parameter.name.upper())
    return found[0] if found else ""


def source_for(path: list[str], parameter: Any, earlier: list[str]) -> Source:
    key = key_of(path, parameter)
    if key == "config set VALUE":
        return s.config_values(earlier[0])
    if key in BY_COMMAND:
        return BY_COMMAND[key]
    if choices := getattr(parameter.type, "choices", None):
        return fixed(choices)
    named = _BY_NAME.get(parameter.opts[0]) or _BY_NAME.get(metavar_of(parameter))
    return named or (s.files if parameter.type.name == "path" else s.nothing)
