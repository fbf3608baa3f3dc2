"""Starting the dashboard."""

import gc
import sys
from pathlib import Path

from aldus_cli.model.settings import Settings
from aldus_tui.app import Dashboard
from aldus_tui.backend import Backend


def run(settings: Settings, config_path: Path, *, colour: bool = True, greeting: str | None = None) -> int:
    # Neither a collection nor the thread that plans may hold the interpreter long enough to be felt in a keystroke.
    gc.freeze()
    gc.set_threshold(5000, 20, 100)
    sys.setswitchinterval(0.001)
    with Backend(settings) as backend:
        app = Dashboard(backend, config_path, colour=colour, greeting=greeting)
        app.run()
    return app.return_code or 0
