"""Everything that the dashboard can be told to do. The footer, the help, the palette and the config all read this."""

from aldus_tui.actions import approvals, general, records
from aldus_tui.ui import Action, On

# In the order of the help.
_GROUPS = (
    general.anywhere,
    general.navigation,
    records.commitment,
    records.any_record,
    records.knowledge,
    approvals.action,
)
ACTIONS = {action.name: action for group in _GROUPS for action in group.members}


def displaced(name: str, *, keys: tuple[str, ...]) -> list[str]:
    """The actions that would lose a key of theirs, somewhere, to this binding."""
    own = ACTIONS[name].applies

    def meets(other: Action) -> bool:
        return not (isinstance(own, On) and isinstance(other.applies, On)) or bool(
            {*own.kinds} & {*other.applies.kinds}
        )

    return [one.name for one in ACTIONS.values() if one.name != name and {*keys} & {*one.keys} and meets(one)]
