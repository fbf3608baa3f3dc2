"""The screens. Each loads when it is first shown."""

from importlib import import_module

from aldus_tui.ui import UI, View

_CLASSES = {
    "home": "home.HomeView",
    "work": "lists.WorkView",
    "week": "week.WeekView",
    "memory": "lists.MemoryView",
    "thoughts": "lists.ThoughtsView",
    "search": "lists.SearchView",
    "activity": "activity.ActivityView",
    "trust": "trust.TrustView",
}


def make(name: str, ui: UI) -> View:
    module, kind = _CLASSES[name].split(".")
    view: View = getattr(import_module(f"{__name__}.{module}"), kind)(ui, name)
    return view
