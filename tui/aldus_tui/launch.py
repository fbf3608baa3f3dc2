"""Starting the dashboard. The vault opens on its own thread while Textual loads."""

import gc
import sys
from pathlib import Path

from aldus_cli.model.settings import Settings
from aldus_tui.backend import Backend


def run(settings: Settings, config_path: Path, *, colour: bool = True, greeting: str | None = None) -> int:
    # Collecting while the modules load would take a fifth of the time to the first frame.
    gc.disable()
    # The thread that plans must hand the interpreter back within a frame.
    sys.setswitchinterval(0.001)
    with Backend(settings) as backend:
        from aldus_tui.app import Dashboard

        app = Dashboard(backend, config_path, colour=colour, greeting=greeting, on_ready=_collect_again)
        app.run()
    return app.return_code or 0


def _collect_again() -> None:
    gc.freeze()
    # Often enough that no collection is long enough to be felt in a keystroke.
    gc.set_threshold(5000, 20, 100)
    gc.enable()
