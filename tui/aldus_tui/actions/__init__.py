"""Everything that the dashboard can be told to do. The footer, the help, the palette and the config all read this."""

from importlib import import_module

from aldus_tui.actions.registry import ACTIONS, Action

__all__ = ["ACTIONS", "Action"]

# In the order of the help.
for _module in ("general", "moving", "commitments", "records", "knowledge", "deciding"):
    import_module(f"aldus_tui.actions.{_module}")
