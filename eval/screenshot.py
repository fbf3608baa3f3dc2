"""The README's picture of the dashboard, drawn from the demo's vault."""

import asyncio
import re
import tempfile
from pathlib import Path

from aldus_tui.app import Dashboard
from aldus_tui.backend import Backend

from aldus_cli import settings
from aldus_cli.cli.demo import furnish

SIZE = (132, 33)
_ENVIRONMENT = {"ALDUS_KEY_STORE": "file", "TZ": "Europe/Berlin", "ALDUS_NOW": "2026-03-11T09:55"}


async def _picture(app: Dashboard) -> str:
    async with app.run_test(size=SIZE) as pilot:
        await app.refresher.first_shown
        for _ in range(3):
            await app.refresher.idle()
            await pilot.pause()
        return app.export_screenshot(title="aldus")


def picture() -> str:
    with tempfile.TemporaryDirectory() as home:
        fixed = settings.load(home, _ENVIRONMENT)
        furnish(fixed, fixed.clock())
        with Backend(fixed) as backend:
            drawn = asyncio.run(_picture(Dashboard(backend, Path(home, "config.toml"))))
    # With no font fetched from elsewhere, and no id that differs from run to run.
    drawn = re.sub(r"\s*@font-face \{.*?\}", "", drawn, flags=re.S)
    drawn = drawn.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")
    drawn = drawn.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub(r"terminal-[0-9]+", "terminal", drawn)


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "dashboard.svg").write_text(picture(), encoding="utf-8")
