"""The screens. Each loads when it is first shown."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aldus_tui.app import Dashboard
    from aldus_tui.views.base import View

WIDE_FROM, TALL_FROM = 120, 36
SCREENS = {name: name.capitalize() for name in "home work week memory thoughts search activity trust".split()}


def make(name: str, ui: Dashboard) -> View:
    view: View = getattr(import_module(f"aldus_tui.views.{name}"), f"{SCREENS[name]}View")(ui, name)
    return view
