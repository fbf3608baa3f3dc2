import tempfile
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from aldus_cli import Aldus, settings
from tests.support.driver import WEDNESDAY, Driver, Shell, environment, require


class Clock:
    def __init__(self):
        self.set(WEDNESDAY)

    def set(self, local):
        self.now = datetime.fromisoformat(local).replace(tzinfo=ZoneInfo("Europe/Berlin"))

    def __call__(self):
        return self.now


@pytest.fixture
def cli(tmp_path):
    return Driver(tmp_path)


@pytest.fixture
def sh(tmp_path):
    return Shell(tmp_path)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def aldus(tmp_path, clock):
    """The library, on the same vault as `cli` and `sh`."""
    with Aldus.open(settings=settings.load(env=environment(tmp_path)), clock=clock) as opened:
        yield opened


@pytest.fixture
def bus(sh):
    """A session bus with no keychain on it yet, and `sh` set to use the keychain."""
    require("dbus-daemon")
    require("gnome-keyring-daemon")
    from tests.support.secret_service import SecretService

    # A socket's path is limited to about a hundred bytes, which pytest's own folders can pass.
    with tempfile.TemporaryDirectory() as runtime:
        service = SecretService(sh.root, Path(runtime))
        sh.env |= service.env
        del sh.env["ALDUS_KEY_STORE"]
        yield service
        service.close()


@pytest.fixture
def keychain(bus):
    return bus.start()


@pytest.fixture
def server():
    """A model's endpoint on loopback. Nothing is pointed at it yet."""
    from tests.support.models import ModelServer

    started = ModelServer()
    yield started
    started.close()
