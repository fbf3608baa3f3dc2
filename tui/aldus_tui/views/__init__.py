"""The screens. Each loads when it is first shown."""

from aldus_tui.ui import UI, View


def make(name: str, ui: UI) -> View:
    match name:
        case "home":
            from aldus_tui.views.home import HomeView

            return HomeView(ui, name)
        case "work":
            from aldus_tui.views.lists import WorkView

            return WorkView(ui, name)
        case "week":
            from aldus_tui.views.week import WeekView

            return WeekView(ui, name)
        case "memory":
            from aldus_tui.views.lists import MemoryView

            return MemoryView(ui, name)
        case "thoughts":
            from aldus_tui.views.lists import ThoughtsView

            return ThoughtsView(ui, name)
        case "search":
            from aldus_tui.views.lists import SearchView

            return SearchView(ui, name)
        case "activity":
            from aldus_tui.views.activity import ActivityView

            return ActivityView(ui, name)
        case "trust":
            from aldus_tui.views.trust import TrustView

            return TrustView(ui, name)
    raise KeyError(name)
