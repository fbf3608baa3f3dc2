import pytest

from aldus_cli import Aldus, settings
from tests.support.driver import environment
from tests.support.models import ModelServer

KEYS = {"ANTHROPIC_API_KEY": "test-key-a", "OPENAI_API_KEY": "test-key-o", "OWN_API_KEY": "test-key-own"}


@pytest.fixture
def aldus(tmp_path, clock):
    with Aldus.open(settings=settings.load(env=environment(tmp_path) | KEYS), clock=clock) as opened:
        yield opened


@pytest.fixture
def remote(aldus, server):
    """The server, as a remote Anthropic endpoint that is turned on."""
    aldus.models.use("anthropic", base_url=server.url)
    return server


@pytest.fixture(params=["anthropic", "openai"])
def either(request, aldus, server):
    aldus.models.use(request.param, model="small", strong_model="large", base_url=server.url)
    return server


@pytest.fixture
def second_server():
    started = ModelServer()
    yield started
    started.close()


@pytest.fixture
def other(aldus, tmp_path, clock):
    """The same vault over a second connection, as another process has it."""
    with Aldus.open(settings=settings.load(env=environment(tmp_path) | KEYS), clock=clock) as opened:
        yield opened
