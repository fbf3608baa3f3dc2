import gc
import shutil
from contextlib import ExitStack, contextmanager

import pytest
from aldus_tui import keys, reminders

from aldus_cli import Aldus
from aldus_cli.cli.demo import furnish
from tests.conftest import Clock
from tests.support.driver import environment
from tests.tui.person import SMALL, running, settings_for


@contextmanager
def collecting_once():
    """Collecting as it goes, over all that the suite has loaded, takes a quarter of a test's time."""
    gc.freeze()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.collect()
        gc.unfreeze()


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    root, clock = tmp_path_factory.mktemp("demo"), Clock()
    furnish(settings_for(environment(root), clock), clock())
    return root / "home"


@pytest.fixture
def demo(furnished, tmp_path):
    """A copy of the demo vault. Ask for it before `aldus`, which would make an empty one."""
    shutil.copytree(furnished, tmp_path / "home")


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    root = tmp_path_factory.mktemp("crowded")
    with Aldus.open(settings=settings_for(environment(root), Clock())) as aldus:
        for shelf in range(11):
            aldus.capture("\n".join(f"- Label crate {shelf:02}x{number:02}" for number in range(30)))
    return root / "home"


@pytest.fixture
def crowded(filled, tmp_path):
    """As `demo`, with more undated commitments than can be planned within a frame."""
    shutil.copytree(filled, tmp_path / "home")


@pytest.fixture
def dashboard(tmp_path, clock, monkeypatch):
    """Opens the dashboard on the vault of `cli`, `sh` and `aldus`, until the test ends."""
    # Textual reads it for itself.
    monkeypatch.delenv("NO_COLOR", raising=False)
    # No test should depend on how soon its next key comes. The one for this guard turns it on.
    monkeypatch.setattr(keys, "SWAPPED_SECONDS", 0)
    # Nor on whether a reminder has been shown yet.
    monkeypatch.setattr(reminders, "_POLL_SECONDS", 3600)
    with collecting_once(), ExitStack() as stack:

        def start(size=SMALL, env=None, **options):
            return stack.enter_context(running(env or environment(tmp_path), clock, size, **options))

        yield start


@pytest.fixture
def ui(demo, dashboard):
    """The dashboard at 80×24, on the demo vault."""
    return dashboard()
