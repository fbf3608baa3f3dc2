"""The MCP tools that each profile offers."""

_PROPOSALS = ("list_proposals", "withdraw_proposal")
_MEMORIES = ("list_memories", "get_memory", "add_memory", "update_memory", "archive_memory", "supersede_memory")
_NARROW = {
    "capture": ("capture",),
    "today": ("today", "now", "list", "show"),
    "memory": ("context", "search", *_MEMORIES, *_PROPOSALS),
    "streams": ("streams", "list", "show", "search"),
    "actions": ("list", "show", "complete", "edit", *_PROPOSALS),
}
PROFILES = {**_NARROW, "full": tuple(dict.fromkeys(name for names in _NARROW.values() for name in names))}
