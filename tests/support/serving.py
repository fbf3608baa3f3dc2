"""Real `aldus serve` and `aldus mcp` processes on a vault, for tests that do not await."""

import re
from contextlib import ExitStack, contextmanager
from functools import cached_property

from aldus_cli import Aldus, Client, settings
from tests.support.driver import COMMAND, Shell

NAME = "editor"


class Tools:
    """The SDK's client."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client
        self.instructions = client.instructions

    def __call__(self, tool, /, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def listed(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}


@contextmanager
def tools_of(server, name=NAME):
    import mcp
    from anyio.from_thread import start_blocking_portal

    client = mcp.Client(server, client_info=mcp.types.Implementation(name=name, version="1"), read_timeout_seconds=120)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Tools(portal, client)


class Place(ExitStack):
    """A vault with its owner's library. Each server starts when it is first needed."""

    def __init__(self, root, *flags):
        super().__init__()
        self.sh, self._flags = Shell(root), flags
        self.owner = self.enter_context(Aldus.open(settings=settings.load(env=self.sh.env)))
        self.tokens = {
            "owner": self.owner.tokens.add("scripts", "owner").secret,
            "assistant": self.owner.tokens.add(NAME).secret,
        }

    @cached_property
    def url(self):
        process = self.sh.spawn("serve", "--port", 0, *self._flags, cwd=self.sh.root)
        self.callback(_stop, process)
        line = process.stderr.readline()
        found = re.search(r"http://127\.0\.0\.1:\d+", line)
        assert found, line
        return found[0]

    @cached_property
    def tools(self):
        return self.enter_context(self.mcp())

    def mcp(self, *flags, name=NAME):
        from mcp import StdioServerParameters

        command, args = COMMAND[0], [*COMMAND[1:], "mcp", *flags]
        return tools_of(StdioServerParameters(command=command, args=args, env=self.sh.env, cwd=self.sh.root), name)

    def client(self, role):
        return self.enter_context(Client(self.url, self.tokens[role]))

    def http(self, role=None):
        import httpx2

        headers = {"Authorization": f"Bearer {self.tokens[role]}"} if role else {}
        # Loading the system's certificates costs more than most tests, and there is no TLS here.
        client = httpx2.Client(base_url=self.url, headers=headers, trust_env=False, verify=False, timeout=120)
        return self.enter_context(client)

    @cached_property
    def routes(self):
        """Each method, path and operation of the OpenAPI document."""
        paths = self.http("owner").get("/v1/openapi.json").json()["paths"]
        return [(method.upper(), path, one) for path, item in paths.items() for method, one in item.items()]

    def allow(self, *scopes):
        """Exactly these of the scopes for memories."""
        for one in self.owner.trust.permissions():
            if one.scope.startswith("memory.") and one.granted != (one.scope in scopes):
                self.owner.trust.grant(one.scope, granted=one.scope in scopes)


def _stop(process):
    process.terminate()
    out, err = process.communicate(timeout=60)
    assert (out, err) == ("", "")
